// Package listdeliver is pepsi-stage-list-deliver: it finishes one member's copy of a post.
package listdeliver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pepsi/internal/list"
	"pepsi/internal/list/decorate"
	"pepsi/internal/list/fanout"
	"pepsi/internal/mail/message"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// Program is pepsi-stage-list-deliver.
var Program = &stage.Program{
	Name:    "pepsi-stage-list-deliver",
	Summary: "finish one member's copy of a post",
	New:     newDeliverer,
}

type deliverer struct {
	nextStage string
	posts     recent[postKey, post]
}

// A post is what its copies have in common, and so work out only once.
type post struct {
	list   *list.List // nil if it has been deleted
	layout *decorate.Layout
}

type postKey struct {
	listID string
	bodyID int64
	header string
}

func newDeliverer(s *stage.Section) stage.Stage {
	s.Needs = queue.Whole
	return &deliverer{nextStage: s.NeedLink(stage.Onward, "NEXT_STAGE", "sends each copy on its way")}
}

func (d *deliverer) Step(ctx context.Context, job *stage.Job) (queue.Outcome, error) {
	state, err := fanout.ReadState(job.State)
	content := job.Content
	if err != nil || state.Subscriber == nil || len(job.To) != 1 || content.IsSpliced() {
		return queue.Divide(job.Fail("this is no member's copy from a fan-out; only a DELIVERY_STAGE may lead here")), nil
	}
	p, err := d.posts.get(postKey{state.ID, content.Body.ID, string(content.Header)}, func() (post, error) { return examine(ctx, job, state.ID) })
	if err != nil {
		return queue.Outcome{}, err
	}
	if p.list != nil { // without its list the post still goes out, but there is nothing to unsubscribe from
		header := message.ParseHeader(content.Header)
		splice := p.layout.Apply(header, "", footer(p.list))
		job.Content = &queue.Content{
			Header: header.Bytes(), Body: content.Body,
			Prefix: splice.Prefix, Skip: splice.Skip, Trim: splice.Trim, Suffix: splice.Suffix,
		}
	}
	return queue.Divide(job.Advance(d.nextStage)), nil
}

func examine(ctx context.Context, job *stage.Job, listID string) (post, error) {
	l, err := list.Get(ctx, job.DB, listID)
	if errors.Is(err, list.ErrNotFound) {
		return post{}, nil
	} else if err != nil {
		return post{}, err
	}
	body, err := job.Body(ctx)
	if err != nil {
		return post{}, err
	}
	return post{l, decorate.NewLayout(job.Content.Header, body)}, nil
}

func footer(l *list.List) string {
	return fmt.Sprintf("%s\nYou get this as a member of %s <%s>.\nTo unsubscribe, write to %s\n",
		strings.Repeat("_", 47), l.DisplayName, l.PostingAddress(), l.Address(list.Leave))
}
