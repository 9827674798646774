package listpost

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/list"
	"pepsi/internal/list/chain"
	"pepsi/internal/list/fanout"
	"pepsi/internal/list/pipeline"
	"pepsi/internal/list/posting"
	"pepsi/internal/mail/dsn"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// A decision is a post with the chain's verdict on it.
type decision struct {
	job     *stage.Job
	post    *posting.Post
	verdict chain.Verdict
	arrived []byte // the body
}

func (d *decision) carryOut(ctx context.Context, sender fanout.Sender) (outcome queue.Outcome, err error) {
	l := d.post.List
	switch d.verdict.Terminal {
	case list.Accept:
		outcome, err = d.accept(ctx, sender)
	case list.Hold:
		outcome = d.hold()
	case list.Reject:
		outcome = returnToSender(d.job, l.ID, d.content(), "5.7.1", "the list has rejected the post: "+strings.Join(d.verdict.Reasons, "; "))
	default:
		outcome = queue.Divide(d.job.Finish())
	}
	if strangers := d.verdict.Strangers; len(strangers) > 0 {
		d.write(&outcome, func(ctx context.Context, tx pgx.Tx) error { return list.NoteNonmembers(ctx, tx, l, strangers) })
	}
	return outcome, err
}

func (d *decision) accept(ctx context.Context, sender fanout.Sender) (queue.Outcome, error) {
	post, l := d.post, d.post.List
	// Only now, so that spam to a large list costs no more than spam to a small one.
	err := list.EachRecipient(ctx, d.job.DB, l, func(m list.Member) error {
		post.Roster = append(post.Roster, posting.Recipient{
			To: m.DeliverTo, Subscriber: posting.Subscriber{MemberID: m.ID, Language: m.Language, Serial: m.Serial},
		})
		return nil
	})
	if err != nil {
		return queue.Outcome{}, err
	}
	pipeline.Run(post)
	row := d.job.Message
	row.Content = d.content()
	outcome, err := sender.Begin(ctx, row, l, post.Recipients)
	if post.Counted {
		d.write(&outcome, func(ctx context.Context, tx pgx.Tx) error { return list.CountPost(ctx, tx, l) })
	}
	return outcome, err
}

func (d *decision) hold() queue.Outcome {
	held := list.HeldPost{
		EnvelopeFrom: d.job.From, Sender: d.verdict.Sender, Subject: d.post.Header.Text("Subject"),
		Reasons: d.verdict.Reasons, Message: d.post.Bytes(),
	}
	outcome := queue.Divide(d.job.Finish())
	d.write(&outcome, func(ctx context.Context, tx pgx.Tx) error { return list.HoldPost(ctx, tx, d.post.List, held) })
	return outcome
}

// content returns the post as it now is. A body that nothing has changed is not stored again.
func (d *decision) content() *queue.Content {
	header, body := d.post.Join()
	if stored := d.job.Content; !stored.IsSpliced() && bytes.Equal(body, d.arrived) {
		return &queue.Content{Header: header, Body: stored.Body}
	}
	return &queue.Content{Header: header, Body: queue.NewBody(body)}
}

// write adds a change to the list. If the list is no longer as it was read, the post is computed again.
func (d *decision) write(outcome *queue.Outcome, change func(context.Context, pgx.Tx) error) {
	outcome.Writes = append(outcome.Writes, queue.Write{Lock: d.post.List.ID, Do: func(ctx context.Context, tx pgx.Tx) error {
		err := change(ctx, tx)
		if errors.Is(err, list.ErrChanged) {
			return queue.ErrStale
		}
		return err
	}})
}

// returnToSender finishes a post, and clones it to BOUNCE_STAGE for each of its recipients.
func returnToSender(job *stage.Job, listID string, content *queue.Content, status, reason string) queue.Outcome {
	outcome := queue.Divide(job.Finish())
	if job.From == "" {
		return outcome
	}
	clone := job.Message
	clone.Content, clone.State = content, clone.State.With("list", fanout.State{ID: listID})
	for _, one := range queue.Split(clone, func(i int) int { return i }) {
		outcome.Others = append(outcome.Others, job.ToBounceStage(one.Message, []dsn.Result{{Action: dsn.Failed, Status: status, Diagnostic: reason}}))
	}
	return outcome
}
