package worker

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/semaphore"

	"pepsi/internal/queue"
)

// bodyBudget bounds the large bodies in memory. None counts for more than
// half of it, so that one transfer that stalls does not stop all the others.
const bodyBudget = 16 << 20

// bodies keeps each large body in memory once, for as long as any message uses it.
type bodies struct {
	budget *semaphore.Weighted

	mu    sync.Mutex
	inUse map[int64]*sharedBody
	last  queue.Body // kept until another is fetched, since a fan-out's next copy will want it
}

type sharedBody struct {
	fetch   func() ([]byte, error)
	users   int
	charged int64
}

func newBodies() bodies {
	return bodies{budget: semaphore.NewWeighted(bodyBudget), inUse: map[int64]*sharedBody{}}
}

// borrow returns a stored body. Unless it fails, release must be called.
func (b *bodies) borrow(ctx context.Context, q *queue.Queue, body queue.Body) (data []byte, release func(), err error) {
	b.mu.Lock()
	shared := b.inUse[body.ID]
	if shared == nil {
		shared = &sharedBody{}
		shared.fetch = sync.OnceValues(func() ([]byte, error) {
			cost := int64(min(body.Size, bodyBudget/2))
			if err := b.budget.Acquire(ctx, cost); err != nil {
				return nil, err
			}
			shared.charged = cost
			if last := b.takeLast(); last.ID == body.ID {
				return last.Data, nil
			}
			return q.FetchBody(ctx, body.ID)
		})
		b.inUse[body.ID] = shared
	}
	shared.users++
	b.mu.Unlock()

	body.Data, err = shared.fetch()
	release = func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if shared.users--; shared.users == 0 {
			if body.Data != nil {
				b.last = body
			}
			delete(b.inUse, body.ID)
			b.budget.Release(shared.charged)
		}
	}
	if err != nil {
		release()
		return nil, nil, fmt.Errorf("load the body: %w", err)
	}
	return body.Data, release, nil
}

func (b *bodies) takeLast() (last queue.Body) {
	b.mu.Lock()
	defer b.mu.Unlock()
	last, b.last = b.last, queue.Body{}
	return last
}

// exclusive is a lock for each key, which is handed on in the order of asking.
type exclusive struct {
	mu   sync.Mutex
	last map[string]chan struct{} // closed when the last to ask lets go
}

func (e *exclusive) take(ctx context.Context, key string) (release func(), err error) {
	mine := make(chan struct{})
	e.mu.Lock()
	if e.last == nil {
		e.last = map[string]chan struct{}{}
	}
	ahead := e.last[key]
	e.last[key] = mine
	e.mu.Unlock()

	if ahead != nil {
		<-ahead // it ends with ctx too
	}
	release = func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.last[key] == mine {
			delete(e.last, key)
		}
		close(mine)
	}
	if err := ctx.Err(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
