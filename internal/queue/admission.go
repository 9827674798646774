package queue

import (
	"context"
	"fmt"
	"sync"
	"syscall"
	"time"

	"pepsi/internal/config"
)

// A Gauge tells whether the queue is at an admission limit.
//
// Measuring reads the whole queue, so it is given at most a fiftieth of the
// time. In between, the gauge counts what its own process has added.
type Gauge struct {
	queue    *Queue
	limits   config.Admission
	ignoring []string

	mu              sync.Mutex
	measured, added usage
	free            int64
	freshUntil      time.Time
}

type usage struct{ rows, bytes int64 }

// Gauge returns a gauge that leaves out the rows at some stages, and their bodies.
func (q *Queue) Gauge(limits config.Admission, ignoring ...string) *Gauge {
	return &Gauge{queue: q, limits: limits, ignoring: append([]string{}, ignoring...)}
}

// Admit returns the key of the limit that the queue is at or, if there is
// none, the empty string. Then it counts rows and bytes that are about to be added.
func (g *Gauge) Admit(ctx context.Context, rows, bytes int) (limit string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// What was added may have left since, so it is never the reason to refuse.
	if time.Now().After(g.freshUntil) || (g.added != usage{} && g.limit() != "") {
		if err := g.measure(ctx); err != nil {
			return "", fmt.Errorf("measure the queue: %w", err)
		}
	}
	if limit = g.limit(); limit == "" {
		g.added.rows += int64(rows)
		g.added.bytes += int64(bytes)
	}
	return limit, nil
}

func (g *Gauge) limit() string {
	switch l := g.limits; {
	case l.MaxRows > 0 && g.measured.rows+g.added.rows >= l.MaxRows:
		return "MAX_QUEUE_ROWS"
	case l.MaxBytes > 0 && g.measured.bytes+g.added.bytes >= l.MaxBytes:
		return "MAX_QUEUE_BYTES"
	case l.MinFreeSpace > 0 && g.free-g.added.bytes < l.MinFreeSpace:
		return "MIN_FREE_SPACE"
	}
	return ""
}

const measureQueue = `
	SELECT count(*), coalesce(sum(length(headers) + length(body_prefix) + length(body_suffix)), 0) + (
		SELECT coalesce(sum(length(body)), 0) FROM pepsi.workqueue_body
		WHERE id NOT IN (SELECT body_id FROM pepsi.workqueue WHERE stage = ANY ($1) AND body_id IS NOT NULL AND $1 <> '{}'))
	FROM pepsi.workqueue WHERE stage <> ALL ($1)`

func (g *Gauge) measure(ctx context.Context) error {
	if g.limits.MinFreeSpace > 0 {
		var disk syscall.Statfs_t
		if err := syscall.Statfs(g.limits.FreeSpacePath, &disk); err != nil {
			return fmt.Errorf("FREE_SPACE_PATH %s: %w", g.limits.FreeSpacePath, err)
		}
		g.free = int64(disk.Bavail * uint64(disk.Bsize))
	}
	conn, err := g.queue.db.Acquire(ctx) // before the clock starts: connecting is not measuring
	if err != nil {
		return err
	}
	defer conn.Release()
	start := time.Now()
	if err := conn.QueryRow(ctx, measureQueue, g.ignoring).Scan(&g.measured.rows, &g.measured.bytes); err != nil {
		return err
	}
	g.added = usage{}
	g.freshUntil = time.Now().Add(min(50*time.Since(start), 30*time.Second))
	return nil
}
