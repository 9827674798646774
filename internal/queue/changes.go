package queue

import (
	"context"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/cli"
	"pepsi/internal/database"
)

// changes turns any number of steps into a fixed number of statements.
type changes struct {
	inserts, updates, copies, deletes []row

	bodies   [][]byte
	bodyIDs  []*int64 // where the id of each new body goes
	newBody  map[*Content]*int64
	released []int64 // bodies that have lost a row
}

// A row is one element of the JSON array that a statement reads as the table c.
// What it leaves out is taken from the stored row with its id.
type row struct {
	ID          int64    `json:"id,omitzero"`
	Lease       int      `json:"lease,omitzero"`
	Stage       string   `json:"stage,omitzero"`
	Status      Status   `json:"status,omitzero"`
	From        *string  `json:"mail_from,omitzero"`
	To          []string `json:"rcpt_to,omitzero"`
	State       *State   `json:"state,omitzero"`
	Delay       interval `json:"delay,omitzero"`
	Reason      string   `json:"last_error,omitzero"`
	Attempts    int      `json:"attempts,omitzero"`
	Moves       int      `json:"moves,omitzero"`
	ResumeBelow int      `json:"resume_below,omitzero"`
	FanoutID    int64    `json:"fanout_id,omitzero"`
	*content
}

type content struct {
	Header bytea  `json:"headers"`
	BodyID *int64 `json:"body_id"`
	Prefix bytea  `json:"body_prefix"`
	Suffix bytea  `json:"body_suffix"`
	Skip   int    `json:"body_skip"`
	Trim   int    `json:"body_trim"`
}

type bytea []byte

func (b bytea) MarshalText() ([]byte, error) { return hex.AppendEncode([]byte(`\x`), b), nil }

const (
	rows = `jsonb_to_recordset($1) AS c(
		id bigint, lease integer, stage text, status text, mail_from text, rcpt_to text[], state jsonb,
		delay interval, last_error text, attempts integer, moves integer, resume_below integer, fanout_id bigint,
		headers bytea, body_id bigint, body_prefix bytea, body_suffix bytea, body_skip integer, body_trim integer)`

	columns = `stage, status, mail_from, rcpt_to, state, due_at, last_error, attempts, moves, resume_below,
		headers, body_id, body_prefix, body_suffix, body_skip, body_trim`

	values = `c.stage, coalesce(c.status, 'pending'), coalesce(c.mail_from, q.mail_from, ''),
		coalesce(c.rcpt_to, q.rcpt_to, '{}'), coalesce(c.state, q.state, '{}'),
		CASE WHEN c.resume_below IS NULL THEN now() + coalesce(c.delay, '0') ELSE 'infinity' END,
		c.last_error, coalesce(c.attempts, 0), coalesce(c.moves, 0), c.resume_below,
		coalesce(c.headers, q.headers, ''), CASE WHEN c.headers IS NULL THEN q.body_id ELSE c.body_id END,
		coalesce(c.body_prefix, q.body_prefix, ''), coalesce(c.body_suffix, q.body_suffix, ''),
		coalesce(c.body_skip, q.body_skip, 0), coalesce(c.body_trim, q.body_trim, 0)`

	// A sibling is as old as its message; a member's copy starts its own life.
	insertRows = `
		INSERT INTO pepsi.workqueue (` + columns + `, fanout_id, created_at)
		SELECT ` + values + `, c.fanout_id, CASE WHEN c.fanout_id IS NULL THEN coalesce(q.created_at, now()) ELSE now() END
		FROM ` + rows + ` LEFT JOIN LATERAL (SELECT * FROM pepsi.workqueue WHERE id = c.id LIMIT 1) q ON true`

	stillHeld = `q.id = ANY ($2) AND q.id = c.id AND q.lease = coalesce(c.lease, 0) AND ` + isRunning

	updateRows = `
		WITH held AS (
			UPDATE pepsi.workqueue q SET (` + columns + `, dispatcher_id, suspect, kills) = (` + values + `, NULL, false, 0)
			FROM ` + rows + ` WHERE ` + stillHeld + ` RETURNING 1)
		SELECT pepsi.fence(count(*) = cardinality($2)) FROM held`

	deleteRows = `
		WITH held AS (DELETE FROM pepsi.workqueue q USING ` + rows + ` WHERE ` + stillHeld + ` RETURNING 1)
		SELECT pepsi.fence(count(*) = cardinality($2)) FROM held`

	// A new reference is only ever made from a row that has one, so a body with none is safe to delete.
	// If its last two rows go at the same moment, each sees the other, and the body is left to [Queue.Sweep].
	deleteBodies = `
		DELETE FROM pepsi.workqueue_body b
		WHERE id = ANY ($1) AND NOT EXISTS (SELECT FROM pepsi.workqueue WHERE body_id = b.id OFFSET 0)`
)

func (c *changes) add(step Step) {
	loaded, kept := step.Loaded, step.Row
	for _, m := range step.Others {
		if m.ID == 0 {
			c.inserts = append(c.inserts, c.row(m, Message{}))
		} else if m.Status != Finished {
			c.inserts = append(c.inserts, c.row(m, loaded))
		}
	}
	for _, member := range step.Copies {
		c.copies = append(c.copies, row{
			ID: loaded.ID, FanoutID: loaded.ID, Moves: kept.Moves,
			Stage: member.Stage, From: &member.From, To: []string{member.To}, State: &member.State,
		})
	}
	changed := kept.Content != loaded.Content
	switch {
	case kept.Status != Finished:
		c.updates = append(c.updates, c.row(kept, loaded))
	case changed && len(step.Copies) > 0:
		kept.Status = Running // for as long as it takes to copy its new content
		c.updates = append(c.updates, c.row(kept, loaded))
		fallthrough
	default:
		c.deletes = append(c.deletes, row{ID: loaded.ID, Lease: loaded.Lease})
	}
	if changed || step.Row.Status == Finished {
		c.released = append(c.released, loaded.bodyID)
	}
}

// maxReason keeps a remote server's or a library's words to what an operator will read.
const maxReason = 2000

// row describes m by how it differs from the stored message.
func (c *changes) row(m, stored Message) row {
	r := row{
		ID: stored.ID, Lease: stored.Lease, Stage: m.Stage, Status: m.Status, Delay: interval(m.Delay),
		Reason: cleanReason(m.Reason), Attempts: m.Attempts, Moves: m.Moves, ResumeBelow: m.ResumeBelow,
	}
	if m.From != stored.From {
		r.From = &m.From
	}
	if !slices.Equal(m.To, stored.To) {
		r.To = m.To
	}
	if m.State != stored.State {
		r.State = &m.State
	}
	if n := m.Content; n != stored.Content {
		r.content = &content{n.Header, c.bodyID(n), n.Prefix, n.Suffix, n.Skip, n.Trim}
	}
	return r
}

func cleanReason(reason string) string {
	return strings.TrimSpace(cli.Printable(reason[:min(len(reason), maxReason)]))
}

// bodyID stores a new body once, however many rows have the content.
func (c *changes) bodyID(n *Content) *int64 {
	if n.Body.ID != 0 {
		return &n.Body.ID
	}
	if c.newBody[n] == nil {
		if c.newBody == nil {
			c.newBody = map[*Content]*int64{}
		}
		c.newBody[n] = new(int64)
		c.bodies, c.bodyIDs = append(c.bodies, n.Body.Data), append(c.bodyIDs, c.newBody[n])
	}
	return c.newBody[n]
}

// statements returns the changes as one batch. Running it fills inserted, if that is not nil.
func (c *changes) statements(ctx context.Context, db database.Querier, inserted *[]int64) (*pgx.Batch, error) {
	var batch pgx.Batch
	if len(c.bodies) > 0 {
		var ids []int64
		err := db.QueryRow(ctx, `SELECT array_agg(nextval('pepsi.workqueue_body_id_seq')) FROM generate_series(1, $1)`, len(c.bodies)).Scan(&ids)
		if err != nil {
			return nil, err
		}
		for i, id := range ids {
			*c.bodyIDs[i] = id
		}
		batch.Queue(`INSERT INTO pepsi.workqueue_body SELECT id, coalesce(body, '') FROM (SELECT unnest($1::bigint[]) id, unnest($2::bytea[]) body) new`, ids, c.bodies)
	}
	// Siblings are made from the row as it was, and copies from what it has become.
	if inserted != nil {
		batch.Queue(insertRows+` RETURNING id`, encode(c.inserts)).Query(func(rows pgx.Rows) (err error) {
			*inserted, err = pgx.CollectRows(rows, pgx.RowTo[int64])
			return err
		})
	} else if len(c.inserts) > 0 {
		batch.Queue(insertRows, encode(c.inserts))
	}
	if len(c.updates) > 0 {
		batch.Queue(updateRows, encode(c.updates), idsOf(c.updates))
	}
	if len(c.copies) > 0 {
		batch.Queue(insertRows, encode(c.copies))
	}
	if len(c.deletes) > 0 {
		batch.Queue(deleteRows, encode(c.deletes), idsOf(c.deletes))
	}
	if len(c.released) > 0 {
		batch.Queue(deleteBodies, c.released)
	}
	return &batch, nil
}

func idsOf(rows []row) []int64 {
	ids := make([]int64, len(rows))
	for i, r := range rows {
		ids[i] = r.ID
	}
	return ids
}
