package held

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/config"
	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/list/liststate"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// PostingProgram is the program that holds posts, and carries out what is decided on them.
const PostingProgram = "pepsi-stage-list-post"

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
	switch stages := stage.NewPipeline(site, nil).Running(PostingProgram); {
	case len(stages) == 0:
		return fmt.Errorf("no stage in %s runs %s, so the post stays held", site.Path, PostingProgram)
	case !slices.Contains(stages, row.Stage): // it has been renamed
		row.Stage = stages[0]
	}
	state, err := liststate.Read(row.State)
	if err != nil {
		return err
	}
	if state.Released = action == list.Accept; !state.Released {
		state.Refusal = new(database.Text(comment))
	}
	row.State, row.Content = state.In(row.State), queue.NewContent(raw)
	_, err = queue.InsertIn(ctx, tx, row)
	return err
}
