package list

import (
	"context"
	"strings"

	"pepsi/internal/database"
)

// CountPost records that the post numbered l.PostID was accepted. It returns
// [ErrChanged] if another post has taken that number, or the list is gone.
func CountPost(ctx context.Context, q database.Querier, l *List) error {
	return changeOne(ctx, q, `
		UPDATE pepsi.list SET post_id = post_id + 1, last_post_at = now()
		WHERE key = $1 AND post_id = $2`, l.Key, l.PostID)
}

// A HeldPost waits for a moderator.
type HeldPost struct {
	EnvelopeFrom, Sender, Subject string
	Reasons                       []string
	Message                       []byte // as on the wire
}

// HoldPost stores a post. It returns [ErrChanged] if the list is gone.
func HoldPost(ctx context.Context, q database.Querier, l *List, post HeldPost) error {
	reasons := make([]string, len(post.Reasons))
	for i, reason := range post.Reasons {
		reasons[i] = storable(reason)
	}
	// The lock waits for a deletion that is under way, which the foreign key would turn into an error.
	return changeOne(ctx, q, `
		INSERT INTO pepsi.held_post (list_key, envelope_from, sender, subject, reasons, message)
		SELECT key, $2, $3, $4, $5, coalesce($6::bytea, '') FROM pepsi.list WHERE key = $1 FOR KEY SHARE`,
		l.Key, storable(post.EnvelopeFrom), storable(post.Sender), storable(post.Subject), reasons, post.Message)
}

// storable replaces what a text column refuses.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

// A Census is how much belongs to a list.
type Census struct {
	Members, Owners, Moderators, HeldPosts int
}

// Count takes a list's census.
func Count(ctx context.Context, q database.Querier, l *List) (c Census, err error) {
	err = q.QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE role = 'member'), count(*) FILTER (WHERE role = 'owner'), count(*) FILTER (WHERE role = 'moderator'),
			(SELECT count(*) FROM pepsi.held_post WHERE list_key = $1)
		FROM pepsi.member WHERE list_key = $1`, l.Key).Scan(&c.Members, &c.Owners, &c.Moderators, &c.HeldPosts)
	return c, err
}
