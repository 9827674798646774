package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"

	"pepsi/internal/batch"
	"pepsi/internal/cli"
)

// A request is a line of input.
type request struct {
	id   int64 // 0 if it is none
	text string
}

func readRequests(ctx context.Context, input io.Reader, requests chan<- request) error {
	const maxLine = 64 // of which the rest is skipped: no id is that long
	lines := bufio.NewReaderSize(input, 64<<10)
	for {
		line, more, err := lines.ReadLine()
		text := strings.Trim(string(line), " \t\r\uFEFF")
		for more && err == nil {
			_, more, err = lines.ReadLine()
		}
		if text != "" {
			id, notNumber := strconv.ParseUint(text, 10, 63)
			if notNumber != nil {
				id = 0
			}
			// An answer's first word is its id, so a line that is none must stay one word.
			text = strings.ReplaceAll(cli.Printable(text[:min(len(text), maxLine)]), " ", "_")
			select {
			case requests <- request{int64(id), text}:
			case <-ctx.Done():
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("read standard input: %w", err)
		}
	}
}

// nextGroup waits for a request, and returns it with those that are behind it. It is empty at the end.
func nextGroup(ctx context.Context, requests <-chan request) (group []request) {
	select {
	case first, ok := <-requests:
		if !ok || ctx.Err() != nil {
			return nil
		}
		group = append(group, first)
	case <-ctx.Done():
		return nil
	}
	for range len(requests) {
		group = append(group, <-requests)
	}
	return group
}

// answers writes a line for each request, many to a write.
type answers struct {
	lines     batch.Runner[string]
	errors    atomic.Int64
	err       error
	onFailure func()
}

func newAnswers(output io.Writer) *answers {
	a := &answers{}
	a.lines.Run = func(lines []string) {
		if _, err := io.WriteString(output, strings.Join(lines, "")); err != nil {
			a.err = fmt.Errorf("write standard output: %w", err)
			a.onFailure()
		}
	}
	return a
}

func (a *answers) give(id string, err error) {
	if err == nil {
		a.lines.Do(id + " ok\n")
		return
	}
	a.errors.Add(1)
	a.lines.Do(id + " error " + cli.Printable(err.Error()) + "\n")
}
