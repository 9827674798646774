package list

import (
	"context"

	"pepsi/internal/database"
)

// Apply makes one change or, with an error, none. It stores nothing.
func (s *Settings) Apply(change Change) error {
	trial := *s
	_, err := trial.apply([]Change{change})
	if err == nil {
		*s = trial
	}
	return err
}

// Restore stores all of a list's settings and counters as l has them, and reports whether that changed any.
// It is for an import, which must have locked the row before it read l.
func Restore(ctx context.Context, q database.Querier, l *List) (changed bool, err error) {
	const (
		columns = `(settings, created_at, post_id, next_request_id, last_post_at, volume, next_digest_number, digest_last_sent_at)`
		values  = `($2, $3, $4, $5, $6, $7, $8, $9)`
	)
	tag, err := q.Exec(ctx, `UPDATE pepsi.list SET `+columns+` = `+values+` WHERE key = $1 AND `+columns+` IS DISTINCT FROM `+values,
		l.Key, l.stored(Attributes), l.CreatedAt, l.PostID, l.NextRequestID, moment(l.LastPostAt),
		l.Volume, l.NextDigestNumber, moment(l.DigestLastSentAt))
	return tag.RowsAffected() > 0, err
}
