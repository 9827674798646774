// Package allowance limits how often an address gets something, such as a post
// distributed or an automatic answer.
//
// A claim is the one thing that a stage writes before its commit. It is keyed on
// the message's queue token, so a retry is told what the first attempt was told,
// and is not counted again.
package allowance

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/mail/address"
)

// Day is the unit of the windows that follow the calendar.
const Day = 24 * time.Hour

// An Allowance is so many in a window, which opens at the first of them. A window of
// whole days opens at the midnight before that, in UTC. With no limit or no window, all is granted.
type Allowance struct {
	Kind   string
	Limit  int
	Window time.Duration
}

// An Answer is how far past the limit a claim is.
type Answer int

// IsGranted reports whether the claim is within the limit.
func (a Answer) IsGranted() bool { return a <= 0 }

// IsFirstRefusal reports whether all claims before this one were granted.
func (a Answer) IsFirstRefusal() bool { return a == 1 }

// A Claimant is a message that draws on allowances.
type Claimant struct {
	DB    database.Querier
	Token string // of its row; if empty, nothing is written and the answers are what they would be
}

// Claim draws once on what an address is allowed on a list or, if that is nil, on the whole site.
func (c Claimant) Claim(ctx context.Context, a Allowance, l *list.List, addr string) (answer Answer, err error) {
	if a.Limit == 0 || a.Window == 0 {
		return 0, nil
	}
	var key int64
	if l != nil {
		key = l.Key
	}
	args := []any{key, a.Kind, address.Canonical(addr), a.Limit, a.Window}
	const isOpen = `a.opened_at + $5 > pepsi.now()`
	if c.Token == "" {
		err = c.DB.QueryRow(ctx, `
			SELECT coalesce(max(used), 0) + 1 - $4 FROM pepsi.allowance a
			WHERE list_key = $1 AND kind = $2 AND address = $3 AND `+isOpen, args...).Scan(&answer)
		return answer, err
	}

	var batch pgx.Batch
	// The message's own commit comes later in the log, and so makes this one durable too.
	batch.Queue(`SELECT set_config('synchronous_commit', 'off', true)`)
	batch.Queue(`
		WITH earlier AS (
			SELECT excess FROM pepsi.allowance_claim WHERE token = $6 AND kind = $2 AND address = $3
		), drawn AS (
			INSERT INTO pepsi.allowance AS a (list_key, kind, address, opened_at, used)
			SELECT $1, $2, $3, date_trunc(CASE WHEN $7 THEN 'day' ELSE 'microsecond' END, pepsi.now(), 'UTC'), 1
			WHERE NOT EXISTS (SELECT FROM earlier)
			ON CONFLICT (list_key, kind, address) DO UPDATE SET
				opened_at = CASE WHEN `+isOpen+` THEN a.opened_at ELSE excluded.opened_at END,
				used = CASE WHEN `+isOpen+` THEN a.used + 1 ELSE 1 END
			RETURNING used
		), recorded AS (
			INSERT INTO pepsi.allowance_claim (token, kind, address, excess) SELECT $6, $2, $3, used - $4 FROM drawn RETURNING excess
		)
		SELECT excess FROM earlier UNION ALL SELECT excess FROM recorded`, append(args, c.Token, a.Window%Day == 0)...,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&answer) })
	err = c.DB.SendBatch(ctx, &batch).Close()
	return answer, err
}
