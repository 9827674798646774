package dispatch

import (
	"context"
	"time"
)

type upkeep struct {
	due         time.Time
	outage      bool
	sweepCursor int64
}

// keepUp renews the lease and tidies the queue, several times in each LEASE_TIMEOUT.
func (d *dispatcher) keepUp(ctx context.Context) error {
	if time.Now().Before(d.upkeep.due) && !d.upkeep.outage {
		return nil
	}
	lease := d.pipeline.Dispatch.LeaseTimeout
	d.upkeep.due = time.Now().Add(lease / 10)
	lasted, err := d.queue.Heartbeat(ctx, d.self, lease)
	if err != nil {
		return err
	}
	if !lasted && len(d.workers) > 0 {
		d.log.Warn("the lease had lapsed: replacing the workers")
		d.drain()
	}

	var held []int64
	for p := range d.workers {
		for _, c := range p.claims {
			held = append(held, c.ID)
		}
	}
	if count, err := d.queue.Reclaim(ctx, d.self.ID, held); err != nil {
		return err
	} else if count > 0 {
		d.log.Warn("took back abandoned messages", "count", count)
	}
	strays, err := d.queue.PauseStrays(ctx, d.pipeline.Names())
	if err != nil {
		return err
	}
	for _, name := range strays {
		d.log.Error("messages paused: their stage has no section", "stage", name)
	}
	d.upkeep.sweepCursor, err = d.queue.Sweep(ctx, d.upkeep.sweepCursor)
	return err
}

// supervise retires the workers that are idle or stalled, and kills those that do not leave.
func (d *dispatcher) supervise(now time.Time) {
	limits := d.pipeline.Dispatch
	for p := range d.workers {
		switch {
		case p.isRetired():
			if now.Sub(p.retired) > limits.StopTimeout {
				p.log.Warn("worker killed: it has not stopped within STOP_TIMEOUT")
				p.kill()
			}
		case len(p.claims) > 0 && now.Sub(p.claims[0].given) > limits.StallTimeout:
			p.log.Error("worker stalled: no answer within STALL_TIMEOUT", "id", p.claims[0].ID)
			p.stalled = true
			p.retire()
		case len(p.claims) == 0 && now.Sub(p.lastAnswer) > limits.IdleTimeout:
			p.retire()
		}
	}
}
