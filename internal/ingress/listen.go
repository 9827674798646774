package ingress

import (
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"syscall"

	"pepsi/internal/config"
)

func listen(l config.Listener) (net.Listener, error) {
	if l.Network == "tcp" {
		return net.Listen(l.Network, l.Address)
	}
	if isAbandoned(l.Address) {
		if err := os.Remove(l.Address); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen(l.Network, l.Address)
	if err != nil {
		return nil, err
	}
	// The client is another account; the directory decides which.
	if err := os.Chmod(l.Address, 0o666); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// isAbandoned reports whether path is a socket that a killed server left behind.
func isAbandoned(path string) bool {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSocket {
		return false
	}
	probe, err := net.Dial("unix", path)
	if err == nil {
		probe.Close()
	}
	return errors.Is(err, syscall.ECONNREFUSED)
}

// A single is a listener with one connection to give, since go-smtp serves only listeners.
type single struct {
	net.Conn
	given bool
}

func (s *single) Accept() (net.Conn, error) {
	if s.given {
		return nil, io.EOF
	}
	s.given = true
	return s.Conn, nil
}

func (s *single) Addr() net.Addr { return s.LocalAddr() }
func (s *single) Close() error   { return nil }
