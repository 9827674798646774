// Package listpost is pepsi-stage-list-post: it moderates a post, transforms it and fans it out.
//
// The rules and handlers are pure. This package reads what they need, and turns
// what they decide into one outcome, so a crash replays the whole post.
package listpost

import (
	"context"
	"errors"
	"sync"

	"pepsi/internal/cli"
	"pepsi/internal/config"
	"pepsi/internal/list"
	"pepsi/internal/list/chain"
	"pepsi/internal/list/fanout"
	"pepsi/internal/list/posting"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

const name = "pepsi-stage-list-post"

// Program is pepsi-stage-list-post.
var Program = &stage.Program{
	Name:    name,
	Summary: "moderate, transform and fan out a post to a mailing list",
	New:     newPoster,
}

// The keys that name where a list's own mail goes.
const (
	DeliveryKey = "DELIVERY_STAGE"
	ResponseKey = "RESPONSE_STAGE"
)

type poster struct {
	site          posting.Site
	postingStages []string

	start  sync.Once
	sender fanout.Sender
}

func newPoster(s *stage.Section) stage.Stage {
	s.Needs = queue.Whole
	s.Refuse("NEXT_STAGE", "every path out of this stage is a terminal, so no stage comes next")
	delivery := s.NeedLink(stage.Fresh, DeliveryKey, "runs pepsi-stage-list-deliver")
	s.Require("BOUNCE_STAGE", "the stage that tells a sender of a rejected post")
	s.ReadBounceStage()
	s.NeedLink(stage.Fresh, ResponseKey, "sends the list's notices on their way")
	return &poster{
		site: posting.Site{
			Version:           cli.Version,
			MaxHops:           s.Pipeline.Lists.MaxHops,
			RemoveDKIMHeaders: config.Get(s.Section, "REMOVE_DKIM_HEADERS", "no", config.Bool),
		},
		postingStages: s.Pipeline.Running(name),
		sender:        fanout.Sender{Site: s.Pipeline.Site, Stage: delivery},
	}
}

func (p *poster) Step(ctx context.Context, job *stage.Job) (queue.Outcome, error) {
	p.start.Do(func() {
		// Posts do not count against the limits here: a queue that is full of them could never drain.
		p.sender.Queue, p.sender.Gauge = job.Queue, job.Queue.Gauge(p.sender.Site.Admission, p.postingStages...)
	})
	state, err := fanout.ReadState(job.State)
	if err != nil {
		return queue.Divide(job.Fail(err.Error())), nil
	}
	if state.ID == "" {
		return queue.Divide(job.Fail("state.list.id is missing; a post must come through pepsi-stage-list")), nil
	}
	job.Log = job.Log.With("list", state.ID)
	if !state.HasBegun() { // each new post reads the number that the one before it has left
		if err := job.Exclude(ctx, state.ID); err != nil {
			return queue.Outcome{}, err
		}
	}
	switch l, err := list.Get(ctx, job.DB, state.ID); {
	case errors.Is(err, list.ErrNotFound):
		job.Log.Warn("post returned: the list no longer exists", "from", job.From)
		return returnToSender(job, state.ID, job.Content, "5.1.1", "the mailing list no longer exists"), nil
	case err != nil:
		return queue.Outcome{}, err
	case state.HasBegun():
		return p.sender.Resume(ctx, job.Message, l, state)
	default:
		return p.moderate(ctx, job, l)
	}
}

// moderate takes a new post through the chain to its terminal.
func (p *poster) moderate(ctx context.Context, job *stage.Job, l *list.List) (queue.Outcome, error) {
	body, err := job.Body(ctx)
	if err != nil {
		return queue.Outcome{}, err
	}
	post, err := posting.Arrive(p.site, l, job.From, job.Content.Header, body)
	if err != nil {
		return queue.Divide(job.Fail(err.Error())), nil
	}
	if post.Memberships, err = list.Memberships(ctx, job.DB, l, post.Senders); err != nil {
		return queue.Outcome{}, err
	}
	verdict := chain.Run(post)
	verdict.Stamp(post.Header)
	job.Log.Info("post moderated", "action", verdict.Terminal, "sender", verdict.Sender, "hits", verdict.Hits, "message_id", post.Header.Get("Message-ID"))
	return (&decision{job, post, verdict, body}).carryOut(ctx, p.sender)
}
