package listcmd

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
)

func fileName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// open reads a file or, for "-", standard input.
func (s *session) open(ctx context.Context, path string) (io.ReadCloser, error) {
	source := io.NopCloser(s.Stdin)
	if path != "-" {
		var err error
		if source, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	// The pipe lets an interrupt end the wait for a terminal, or for a program that has stalled.
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })
	go func() {
		defer stop()
		defer source.Close()
		_, err := io.Copy(w, source)
		w.CloseWithError(err)
	}()
	return r, nil
}

// readAll returns the whole of what [session.open] reads, unless that is more than limit bytes.
func (s *session) readAll(ctx context.Context, path string, limit int64) ([]byte, error) {
	file, err := s.open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than %s", fileName(path), humanize.IBytes(uint64(limit)))
	}
	return data, err
}
