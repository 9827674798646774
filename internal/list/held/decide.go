package held

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/config"
	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/list/liststate"
	"pepsi/internal/queue"
)

// Decide accepts, rejects or discards a held post; any other action leaves it held.
// The comment is for the author of a rejected post.
func Decide(ctx context.Context, tx pgx.Tx, site *config.Site, l *list.List, id int, action list.Action, comment string) error {
	const which = ` pepsi.held_post WHERE list_key = $1 AND id = $2`
	key, number := l.Key, storableID(id)
	switch action {
	case list.Accept, list.Reject:
	case list.Discard:
		return gone(tx.QueryRow(ctx, `DELETE FROM`+which+` RETURNING id`, key, number).Scan(nil), l, id)
	default:
		return gone(tx.QueryRow(ctx, `SELECT id FROM`+which, key, number).Scan(nil), l, id)
	}

	row := queue.Message{Status: queue.Pending}
	var raw []byte
	err := tx.QueryRow(ctx, `DELETE FROM`+which+` RETURNING stage, mail_from, rcpt_to, state::text, message`, key, number).
		Scan(&row.Stage, &row.From, &row.To, (*string)(&row.State), &raw)
	if err != nil {
		return gone(err, l, id)
	}
	state, err := liststate.Read(row.State)
	if err != nil {
		return err
	}
	program := liststate.PostingProgram
	if state.Kind == list.Owner {
		program = liststate.OwnerProgram
	}
	if !slices.Contains(site.Running(program), row.Stage) { // it has been renamed
		if row.Stage, err = liststate.FirstStage(site, program); err != nil {
			return err
		}
	}
	if state.Released = action == list.Accept; !state.Released {
		state.Refusal = new(database.Text(comment))
	}
	row.State, row.Content = state.In(row.State), queue.NewContent(raw)
	_, err = queue.InsertIn(ctx, tx, row)
	return err
}
