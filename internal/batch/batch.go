// Package batch lets concurrent callers share one round trip to the database.
package batch

import "sync"

// A group is closed at either limit, so that one slow round trip does not breed a slower one.
const maxItems, maxBytes = 1024, 4 << 20

// A Runner passes items to Run in groups, one group at a time. A group is
// whatever arrived while the previous one ran, so no timer is needed: one item
// goes at once, and many share a flush.
type Runner[T any] struct {
	Run  func([]T)
	Size func(T) int // in bytes; may be nil

	mu      sync.Mutex
	waiting []*group[T]
	busy    bool
}

type group[T any] struct {
	items []T
	bytes int
	done  chan struct{}
}

// Do returns once Run has had the item.
func (r *Runner[T]) Do(item T) {
	r.mu.Lock()
	if n := len(r.waiting); n == 0 || len(r.waiting[n-1].items) >= maxItems || r.waiting[n-1].bytes >= maxBytes {
		r.waiting = append(r.waiting, &group[T]{done: make(chan struct{})})
	}
	g := r.waiting[len(r.waiting)-1]
	g.items = append(g.items, item)
	if r.Size != nil {
		g.bytes += r.Size(item)
	}
	if !r.busy {
		r.busy = true
		go r.drain()
	}
	r.mu.Unlock()
	<-g.done
}

func (r *Runner[T]) drain() {
	for g := r.next(); g != nil; g = r.next() {
		r.Run(g.items)
		close(g.done)
	}
}

func (r *Runner[T]) next() (g *group[T]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.busy = len(r.waiting) > 0; r.busy {
		g, r.waiting[0] = r.waiting[0], nil
		r.waiting = r.waiting[1:]
	}
	return g
}
