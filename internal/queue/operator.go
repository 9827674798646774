package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/config"
)

// A Filter selects the rows that match all of its fields that are set.
type Filter struct {
	IDs    []int64
	Stage  string
	Status Status
	// From and To are globs over addresses, in which * matches anything and case does not matter.
	From, To *string
	// StateHas is the path to a member that the state must have.
	StateHas []string
	// Limit is for [Queue.Each] alone.
	Limit int
}

const matching = `
	($1::bigint[] IS NULL OR id = ANY ($1)) AND $2 IN ('', stage) AND $3 IN ('', status)
	AND ($4::text IS NULL OR mail_from ILIKE $4)
	AND ($5::text IS NULL OR EXISTS (SELECT FROM unnest(rcpt_to) rcpt WHERE rcpt ILIKE $5))
	AND ($6::text[] IS NULL OR state #> $6 IS NOT NULL)`

var globToLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, `*`, `%`)

func (f Filter) args() []any {
	like := func(glob *string) *string {
		if glob == nil {
			return nil
		}
		return new(globToLike.Replace(*glob))
	}
	return []any{f.IDs, f.Stage, string(f.Status), like(f.From), like(f.To), f.StateHas}
}

// An Entry is a row as an operator sees it.
type Entry struct {
	ID        int64      `json:"id"`
	Token     string     `json:"token"`
	Stage     string     `json:"stage"`
	Status    Status     `json:"status"`
	From      string     `json:"mail_from"`
	To        []string   `json:"rcpt_to"`
	Size      int64      `json:"size"`
	Created   time.Time  `json:"created_at"`
	Due       *time.Time `json:"due_at"` // nil on hold, or while a fan-out waits for its copies
	Attempts  int        `json:"attempts"`
	LastError string     `json:"last_error"`
	State     State      `json:"state"`
}

const entryColumns = `
	id, token::text, stage, status, mail_from, array_replace(rcpt_to, NULL, ''),
	length(headers) + 2 + length(body_prefix) + length(body_suffix) - body_skip - body_trim
		+ coalesce((SELECT size FROM pepsi.workqueue_body WHERE id = body_id), 0),
	created_at, CASE WHEN isfinite(due_at) THEN due_at END, attempts, coalesce(last_error, ''), state::text`

// Each calls visit for the matching rows, oldest first.
func (q *Queue) Each(ctx context.Context, f Filter, visit func(Entry) error) error {
	rows, _ := q.db.Query(ctx, `SELECT `+entryColumns+` FROM pepsi.workqueue WHERE `+matching+` ORDER BY id LIMIT nullif($7, 0)`, append(f.args(), f.Limit)...)
	return each(rows, visit)
}

func each[T any](rows pgx.Rows, visit func(T) error) error {
	defer rows.Close()
	for rows.Next() {
		entry, err := pgx.RowToStructByPos[T](rows)
		if err != nil {
			return err
		}
		if err := visit(entry); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Raw returns a row's message as it would be sent.
func (q *Queue) Raw(ctx context.Context, id int64) (raw []byte, err error) {
	err = q.db.QueryRow(ctx, `SELECT pepsi.message($1)`, id).Scan(&raw)
	return raw, err
}

// StageStats counts the rows at one stage.
type StageStats struct {
	Stage   string    `json:"stage"`
	Pending int64     `json:"pending"`
	Running int64     `json:"running"`
	Paused  int64     `json:"paused"`
	Failed  int64     `json:"failed"`
	Oldest  time.Time `json:"oldest"`

	// By the database's clock.
	Age     time.Duration `json:"-"` // of the oldest that has not failed
	Overdue time.Duration `json:"-"` // of the one that has been due longest, and is not taken

	CannotStart string `json:"-"` // why not, if rows wait for a worker that cannot
}

// Plus returns the figures of two stages together.
func (s StageStats) Plus(other StageStats) StageStats {
	return StageStats{
		Pending: s.Pending + other.Pending, Running: s.Running + other.Running, Paused: s.Paused + other.Paused, Failed: s.Failed + other.Failed,
		Age: max(s.Age, other.Age), Overdue: max(s.Overdue, other.Overdue),
	}
}

// CannotStartMark follows the program's name in the last error of a row whose worker cannot start.
const CannotStartMark = " cannot start: "

// Stats counts the matching rows, by stage.
func (q *Queue) Stats(ctx context.Context, f Filter) ([]StageStats, error) {
	rows, err := q.db.Query(ctx, `
		SELECT stage, count(*) FILTER (WHERE status = 'pending'), count(*) FILTER (WHERE status = 'running'),
			count(*) FILTER (WHERE status = 'paused'), count(*) FILTER (WHERE status = 'failed'), min(created_at),
			greatest(now() - min(created_at) FILTER (WHERE status <> 'failed'), '0'),
			greatest(now() - min(due_at) FILTER (WHERE status IN ('pending', 'paused') AND isfinite(due_at)), '0'),
			coalesce(min(last_error) FILTER (WHERE status = 'paused' AND last_error LIKE '%`+CannotStartMark+`%'
				AND last_error !~ '^[0-9]'), '') -- not a server's reply
		FROM pepsi.workqueue WHERE `+matching+` GROUP BY stage ORDER BY stage`, f.args()...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[StageStats])
}

// Usage returns what MAX_QUEUE_ROWS and MAX_QUEUE_BYTES limit.
func (q *Queue) Usage(ctx context.Context) (rows, bytes int64, err error) {
	err = q.db.QueryRow(ctx, measureQueue, []string{}).Scan(&rows, &bytes)
	return rows, bytes, err
}

// Fill returns the size of the queue and, if it is at a limit, that limit's key.
func (q *Queue) Fill(ctx context.Context, limits config.Admission) (bytes int64, limit string, err error) {
	g := q.Gauge(limits)
	limit, err = g.Admit(ctx, 0, 0)
	return g.last.bytes, limit, err
}

// The operator's changes leave running rows alone: one that is on the wire
// would be delivered all the same, and its commit would then be refused.
const matchingAtRest = matching + ` AND status <> 'running'`

// Retry makes the matching rows due now, and counts them. One that was failed or held gets a new lifetime.
func (q *Queue) Retry(ctx context.Context, f Filter) (int64, error) {
	tag, err := q.db.Exec(ctx, `
		UPDATE pepsi.workqueue SET status = 'pending', due_at = now(), resume_below = NULL, moves = 0, last_error = NULL,
			created_at = CASE WHEN status = 'failed' OR due_at = 'infinity' AND resume_below IS NULL THEN now() ELSE created_at END
		WHERE `+matchingAtRest, f.args()...)
	if err != nil {
		return 0, err
	}
	return tag.RowsAffected(), q.Notify(ctx)
}

// Hold keeps the matching rows from becoming due, and counts them. Failed ones are not due anyway.
func (q *Queue) Hold(ctx context.Context, f Filter) (int64, error) {
	tag, err := q.db.Exec(ctx, `
		UPDATE pepsi.workqueue SET status = 'paused', due_at = 'infinity', resume_below = NULL, last_error = 'held by the operator'
		WHERE status <> 'failed' AND `+matchingAtRest, f.args()...)
	return tag.RowsAffected(), err
}

// Delete removes the matching rows, and counts them.
func (q *Queue) Delete(ctx context.Context, f Filter) (count int64, err error) {
	err = pgx.BeginFunc(ctx, q.db, func(tx pgx.Tx) error {
		var ids []int64
		err := tx.QueryRow(ctx, `SELECT ARRAY(SELECT id FROM pepsi.workqueue WHERE `+matchingAtRest+` ORDER BY id FOR UPDATE)`, f.args()...).Scan(&ids)
		if err != nil {
			return err
		}
		count = int64(len(ids))
		for some := range slices.Chunk(ids, 2000) {
			if err := deleteByHand(ctx, tx, some); err != nil {
				return err
			}
		}
		_, err = tx.Exec(ctx, deleteTails)
		return err
	})
	return count, err
}

func deleteByHand(ctx context.Context, tx pgx.Tx, ids []int64) error {
	var c changes
	m := Message{Content: new(Content)}
	rows, _ := tx.Query(ctx, `
		DELETE FROM pepsi.workqueue WHERE id = ANY ($1)
		RETURNING stage, mail_from, array_replace(rcpt_to, NULL, ''), headers, coalesce(body_id, 0), coalesce(last_error, '')`, ids)
	_, err := pgx.ForEachRow(rows, []any{&m.Stage, &m.From, &m.To, &m.Content.Header, &m.bodyID, &m.Reason}, func() error {
		for _, e := range m.Finish(Deleted, strings.TrimSuffix("by the operator; "+m.Reason, "; ")).Events() {
			c.record.add(e, m.bodyID)
		}
		c.released = append(c.released, m.bodyID)
		return nil
	})
	if err != nil {
		return err
	}
	return tx.SendBatch(ctx, c.statements(nil, nil)).Close()
}

// ClaimByHand makes a row running, due or not, for a worker that no dispatcher started.
func (q *Queue) ClaimByHand(ctx context.Context, id int64) error {
	var claimed bool
	err := q.db.QueryRow(ctx, `
		WITH claimed AS (
			UPDATE pepsi.workqueue SET status = 'running', due_at = now(), resume_below = NULL, lease = lease + 1, dispatcher_id = NULL
			WHERE id = $1 AND (status <> 'running' OR NOT EXISTS (
				SELECT FROM pepsi.dispatcher WHERE id = dispatcher_id AND alive_until > now()))
			RETURNING 1)
		SELECT EXISTS (SELECT FROM claimed) FROM pepsi.workqueue WHERE id = $1`, id).Scan(&claimed)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return fmt.Errorf("there is no message %d in the queue", id)
	case err == nil && !claimed:
		return fmt.Errorf("a dispatcher's worker is handling message %d; try again when it is done", id)
	}
	return err
}

// Dispatchers counts those that are alive.
func (q *Queue) Dispatchers(ctx context.Context) (n int, err error) {
	err = q.db.QueryRow(ctx, `SELECT count(*) FROM pepsi.dispatcher WHERE alive_until > now()`).Scan(&n)
	return n, err
}

// LiveDispatchers returns those that are alive, by host.
func (q *Queue) LiveDispatchers(ctx context.Context) ([]Dispatcher, error) {
	rows, _ := q.db.Query(ctx, `SELECT id, host, pid FROM pepsi.dispatcher WHERE alive_until > now() ORDER BY host, pid`)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (d Dispatcher, err error) {
		err = row.Scan(&d.ID, &d.Host, &d.PID)
		return d, err
	})
}
