package dispatch

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"pepsi/internal/database"
	"pepsi/internal/list/liststate"
	"pepsi/internal/list/tasks"
)

// runTasks runs the lists' timed tasks as they come due, beside the dispatcher's loop.
func (d *dispatcher) runTasks(ctx context.Context, db *pgxpool.Pool) {
	for {
		site := d.site.Load()
		pause := site.Dispatch.PollInterval
		if site.Running(liststate.PostingProgram) != nil {
			// The loop reports an outage.
			if err := tasks.RunDue(ctx, db, site, d.log); err != nil && ctx.Err() == nil && !database.IsOutage(err) {
				d.log.Error("a timed task has failed, and will be tried again", "error", err)
				pause = time.Minute
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
