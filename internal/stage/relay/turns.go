package relay

import (
	"context"
	"sync"
	"time"
)

// turns keeps a slow destination from filling a worker with mail that only waits.
// Once one message has run out of patience there, later ones do not wait at all for a while.
type turns struct {
	width    int
	patience time.Duration

	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	taken     chan struct{}
	users     int
	slowUntil time.Time
}

func newTurns(width int, patience time.Duration) *turns {
	return &turns{width: width, patience: patience, lines: map[string]*line{}}
}

// take waits for a turn at a destination. If it gets one, leave must be called.
func (t *turns) take(ctx context.Context, destination string) (leave func(), ok bool) {
	l, patience := t.join(destination)
	leave = func() { <-l.taken; t.quit(destination, false) }
	select {
	case l.taken <- struct{}{}:
		return leave, true
	default:
	}
	select {
	case l.taken <- struct{}{}:
		return leave, true
	case <-time.After(patience):
	case <-ctx.Done():
	}
	t.quit(destination, patience > 0)
	return nil, false
}

func (t *turns) join(destination string) (l *line, patience time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l = t.lines[destination]; l == nil {
		l = &line{taken: make(chan struct{}, t.width)}
		t.lines[destination] = l
	}
	l.users++
	if time.Now().Before(l.slowUntil) {
		return l, 0
	}
	return l, t.patience
}

func (t *turns) quit(destination string, waitedInVain bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.lines[destination]
	if waitedInVain {
		l.slowUntil = time.Now().Add(10 * t.patience)
	}
	if l.users--; l.users == 0 {
		delete(t.lines, destination)
	}
}
