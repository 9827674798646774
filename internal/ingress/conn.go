package ingress

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxCommand = 64 << 10        // more than is ever read between two reads of a message's content
	stopGrace  = 5 * time.Second // for a message under way when the server stops
)

// A conn stands between a client and go-smtp, and makes up for the library.
//
// It sends replies only when it would wait for the client (RFC 2920 3.2), limits
// the length of commands but not of a message's lines, and times each read, not
// the whole transfer. Any failure ends the connection and reads as net.ErrClosed:
// the library would take io.EOF for the end of a BDAT chunk, and accept half a
// message, and after a timeout it would read the rest of a message as commands.
type conn struct {
	net.Conn
	timeout time.Duration
	in      *bufio.Reader
	out     *bufio.Writer
	inData  bool // the last reply was 354

	line    atomic.Int64 // bytes since the last line end, or the last read of content
	busy    atomic.Bool  // a transaction is open
	closed  atomic.Bool
	overrun atomic.Bool // the library has replied since the connection was closed

	mu      sync.Mutex
	stopped time.Time
}

func newConn(client net.Conn, timeout time.Duration) *conn {
	return &conn{Conn: client, timeout: timeout, in: bufio.NewReaderSize(client, 16<<10), out: bufio.NewWriter(client)}
}

func (c *conn) Read(p []byte) (int, error) {
	if c.line.Load() > maxCommand {
		c.hangUp(byeLongLine)
	}
	if _, ok := c.peek(); !ok {
		return 0, net.ErrClosed
	}
	n, _ := c.in.Read(p) // from the buffer
	if c.inData {
		c.separateCRs(p[:n])
	}
	if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
		c.line.Store(int64(n - end - 1))
	} else {
		c.line.Add(int64(n))
	}
	return n, nil
}

// peek waits for the next byte. If none comes, it ends the connection.
func (c *conn) peek() (next byte, ok bool) {
	if c.closed.Load() {
		return 0, false
	}
	if c.in.Buffered() == 0 && c.flush() != nil {
		c.Close()
		return 0, false
	}
	ahead, err := c.in.Peek(1)
	switch {
	case err == nil:
		return ahead[0], true
	case !errors.Is(err, os.ErrDeadlineExceeded):
		c.Close()
	case c.setDeadlines():
		c.hangUp(byeStopping)
	default:
		c.hangUp(byeTimeout)
	}
	return 0, false
}

// separateCRs turns a CR that comes before another into LF. Either is stored as
// CRLF, but after CR CR LF the library would miss the final dot.
func (c *conn) separateCRs(data []byte) {
	for i := bytes.Index(data, []byte("\r\r")); i >= 0; i = bytes.Index(data, []byte("\r\r")) {
		data[i] = '\n'
		data = data[i+1:]
	}
	if bytes.HasSuffix(data, []byte("\r")) {
		if next, _ := c.peek(); next == '\r' {
			data[len(data)-1] = '\n'
		}
	}
}

func (c *conn) Write(reply []byte) (int, error) {
	if c.closed.Load() {
		c.overrun.Store(true)
		return 0, net.ErrClosed
	}
	c.inData = bytes.HasPrefix(reply, []byte("354 "))
	if len(reply) > c.out.Available() {
		c.setDeadlines()
	}
	return c.out.Write(reply)
}

func (c *conn) flush() error {
	c.setDeadlines()
	return c.out.Flush()
}

func (c *conn) hangUp(farewell string) {
	_, _ = io.WriteString(c, farewell+"\r\n") // the client may have gone
	c.Close()
}

func (c *conn) Close() error {
	if c.closed.Swap(true) {
		return nil
	}
	return errors.Join(c.flush(), c.Conn.Close())
}

// stop makes the connection end once it is between transactions, or after stopGrace.
// A message that has arrived whole is still stored and answered.
func (c *conn) stop() {
	c.mu.Lock()
	c.stopped = time.Now()
	c.mu.Unlock()
	c.setDeadlines()
}

func (c *conn) setDeadlines() (stopping bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	read := time.Now().Add(c.timeout)
	write := read
	if stopping = !c.stopped.IsZero(); stopping {
		read, write = c.stopped, time.Now().Add(stopGrace)
		if c.busy.Load() {
			read = read.Add(stopGrace)
		}
	}
	_, _ = c.SetReadDeadline(read), c.SetWriteDeadline(write) // these fail only once it is closed
	return stopping
}

// A contentReader reads a message from a conn, and so tells it that a long line was no command.
type contentReader struct {
	io.Reader
	conn *conn
}

func (r contentReader) Read(p []byte) (int, error) {
	defer r.conn.line.Store(0)
	return r.Reader.Read(p[:min(len(p), maxCommand/2)])
}
