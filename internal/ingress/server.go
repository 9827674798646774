package ingress

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"pepsi/internal/config"
	"pepsi/internal/queue"
)

// A server accepts connections, and gives each a session.
type server struct {
	store *store
	log   *slog.Logger

	sockets     map[string]*socket // by address
	connections atomic.Int64
	running     sync.WaitGroup
}

// A socket outlives reloads, so that no client finds it closed.
type socket struct {
	net.Listener
	policy atomic.Pointer[policy]
}

// configure puts a configuration into effect for new connections, wholly or not at all.
// The end of ctx tells the sessions to finish.
func (s *server) configure(ctx context.Context, site *config.Site) error {
	sockets := map[string]*socket{}
	for _, listener := range site.Ingress.Listeners {
		if kept := s.sockets[listener.Address]; kept != nil {
			sockets[listener.Address] = kept
			continue
		}
		opened, err := listen(listener)
		if err != nil {
			closeExcept(sockets, s.sockets)
			return fmt.Errorf("[%s%s] LISTEN: %w", config.ListenerPrefix, listener.Name, err)
		}
		sockets[listener.Address] = &socket{Listener: opened}
	}
	closeExcept(s.sockets, sockets)
	s.sockets = sockets

	gauge := queue.New(s.store.db).Gauge(site.Admission)
	for _, listener := range site.Ingress.Listeners {
		socket := sockets[listener.Address]
		if socket.policy.Swap(&policy{site.Ingress, listener, site.Postmaster, gauge, s.store.db}) == nil {
			s.log.Info("listening", "listener", listener.Name, "address", listener.Address)
			s.running.Go(func() { s.accept(ctx, socket) })
		}
	}
	return nil
}

// close returns once every session has ended.
func (s *server) close() {
	closeExcept(s.sockets, nil)
	s.running.Wait()
}

func closeExcept(sockets, kept map[string]*socket) {
	for address, socket := range sockets {
		if kept[address] == nil {
			socket.Close()
		}
	}
}

func (s *server) accept(ctx context.Context, socket *socket) {
	for {
		accepted, err := socket.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.log.Error("cannot accept a connection", "error", err)
			time.Sleep(time.Second) // for file descriptors to come free
			continue
		}
		policy := socket.policy.Load()
		session := newSession(accepted, policy, s.store, s.log)
		if s.connections.Load() >= int64(policy.MaxConnections) {
			session.log.Warn("connection refused", "limit", "MAX_CONNECTIONS")
			session.conn.hangUp(byeBusy)
			continue
		}
		s.connections.Add(1)
		s.running.Go(func() {
			defer s.connections.Add(-1)
			session.serve(ctx)
		})
	}
}
