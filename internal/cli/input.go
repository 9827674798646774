package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"pepsi/internal/config"
)

// ReadInput returns all of standard input, unless it is larger than the limit or the user interrupts.
func (c *Call) ReadInput(ctx context.Context, limit int64, limitName string) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(c.Stdin, limit+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("read standard input: %w", err)
		} else if int64(len(data)) > limit {
			return nil, fmt.Errorf("the input is larger than %s, %s", limitName, humanize.Bytes(uint64(limit)))
		}
		return data, nil
	}
}

// ReadMessage is [Call.ReadInput] for a message that the site would take.
func (c *Call) ReadMessage(ctx context.Context, site *config.Site) ([]byte, error) {
	return c.ReadInput(ctx, site.Ingress.MaxMessageSize, "MAX_MESSAGE_SIZE")
}
