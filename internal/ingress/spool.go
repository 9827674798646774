package ingress

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// maxSmall is the most of a message that a connection keeps in memory while it arrives.
const maxSmall = 32 << 10

// A spool holds a message while it arrives: in memory if it is small, and else
// in a file with no name. So slow or many clients cost disk, not memory.
type spool struct {
	limit int64
	size  int64 // counts on past the limit
	small []byte
	file  *os.File
	err   error
}

// Write never fails, because a message must be read to its end before it is refused.
func (s *spool) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	switch {
	case s.err != nil:
	case s.size > s.limit:
		s.err = errLarge(s.limit)
	case s.size <= maxSmall:
		s.small = append(s.small, p...)
	default:
		s.err = s.spill(p)
	}
	return len(p), nil
}

func (s *spool) spill(p []byte) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "pepsi-ingress-"); err != nil {
			return err
		}
		_, err = s.file.Write(s.small)
		if err := errors.Join(err, os.Remove(s.file.Name())); err != nil {
			return err
		}
		s.small = nil
	}
	_, err = s.file.Write(p)
	return err
}

func (s *spool) bytes() ([]byte, error) {
	if s.file == nil {
		return s.small, nil
	}
	whole := make([]byte, s.size)
	_, err := s.file.ReadAt(whole, 0)
	return whole, err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// isChunked reports whether go-smtp's reader is that of BDAT, and not of DATA.
func isChunked(r io.Reader) bool {
	_, ok := r.(*io.PipeReader)
	return ok
}

// unstuffAfterLF removes, in place, the dot that a client doubled after a bare
// LF; go-smtp does so only after CRLF. A single dot there was not stuffed, and stays.
func unstuffAfterLF(data []byte) []byte {
	kept := 0
	for line := range bytes.Lines(data) {
		afterBareLF := kept > 0 && !bytes.HasSuffix(data[:kept], []byte("\r\n"))
		if afterBareLF && bytes.HasPrefix(line, []byte("..")) {
			line = line[1:]
		}
		kept += copy(data[kept:], line)
	}
	return data[:kept]
}
