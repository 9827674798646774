// Package archive moves a list's archive in and out as an mbox, in memory that does not grow with it.
package archive

import (
	"context"
	"io"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/mail/mbox"
	"pepsi/internal/mail/message"
)

// Export writes the archived posts, the oldest first, and tells progress of each.
func Export(ctx context.Context, q database.Querier, l *list.List, out io.Writer, progress func(done, total int)) error {
	const archived = ` FROM pepsi.kept_post WHERE list_key = $1 AND archived`
	var (
		w           = mbox.NewWriter(out)
		done, total int
		acceptedAt  time.Time
		raw         pgtype.DriverBytes
	)
	rows, _ := q.Query(ctx, `SELECT (SELECT count(*)`+archived+`), accepted_at, message`+archived+` ORDER BY accepted_at, id`, l.Key)
	_, err := pgx.ForEachRow(rows, []any{&total, &acceptedAt, &raw}, func() error {
		done++
		progress(done, total)
		return w.Write(author(raw), acceptedAt, raw)
	})
	if err != nil {
		return err
	}
	return w.Flush()
}

func author(raw []byte) string {
	header, _ := message.Split(raw)
	if from := message.ParseHeader(header).Mailboxes("From"); len(from) > 0 {
		return from[0].Address
	}
	return ""
}
