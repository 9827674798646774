package relay

import (
	"context"
	"sync"
	"time"
)

// longestWait bounds the wait in a line that moves, far below STALL_TIMEOUT.
const longestWait = time.Minute

// turns keeps a slow destination from filling a worker with mail that only waits.
// One is slow if no turn there has ended within patience. Nobody waits there until one does.
type turns struct {
	width    int
	patience time.Duration

	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	taken chan struct{}
	users int
	slow  chan struct{} // closed by the timer
	timer *time.Timer
}

func newTurns(width int, patience time.Duration) *turns {
	return &turns{width: width, patience: patience, lines: map[string]*line{}}
}

// take waits for a turn at a destination. If it gets one, leave must be called.
func (t *turns) take(ctx context.Context, destination string) (leave func(), ok bool) {
	l, slow := t.join(destination)
	leave = func() { <-l.taken; t.quit(destination, true) }
	select {
	case l.taken <- struct{}{}:
		return leave, true
	default:
	}
	select {
	case l.taken <- struct{}{}:
		return leave, true
	case <-slow:
	case <-time.After(longestWait):
	case <-ctx.Done():
	}
	t.quit(destination, false)
	return nil, false
}

func (t *turns) join(destination string) (l *line, slow <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l = t.lines[destination]; l == nil {
		l = &line{taken: make(chan struct{}, t.width)}
		l.watch(t.patience)
		t.lines[destination] = l
	}
	l.users++
	return l, l.slow
}

func (t *turns) quit(destination string, hadTurn bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.lines[destination]
	switch l.users--; {
	case l.users == 0:
		l.timer.Stop()
		delete(t.lines, destination)
	case !hadTurn:
	case l.timer.Stop():
		l.timer.Reset(t.patience)
	default:
		l.watch(t.patience)
	}
}

func (l *line) watch(patience time.Duration) {
	slow := make(chan struct{})
	l.slow, l.timer = slow, time.AfterFunc(patience, func() { close(slow) })
}
