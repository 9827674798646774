package listpost

import (
	"context"
	"fmt"
	"time"

	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/list/allowance"
	"pepsi/internal/list/autorespond"
	"pepsi/internal/list/chain"
	"pepsi/internal/list/liststate"
	"pepsi/internal/list/notice"
	"pepsi/internal/list/pipeline"
	"pepsi/internal/list/posting"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// A Case is a post that is to be decided on.
type Case struct {
	DB   database.Querier
	List *list.List
	Row  queue.Message // with its header
	Body []byte
	// Observe, if set, is called before the first handler, with no name, and after each.
	Observe func(handler string, p *posting.Post)
}

// A Decision is all that is to become of a post. So far only its claims have been written.
type Decision struct {
	Case
	Post     *posting.Post
	Response autorespond.Result
	Verdict  chain.Verdict
	Writer   notice.Writer // of Post.Notices

	*poster
	state liststate.State
	mail  autorespond.Mail
}

// DryRun decides on a post as the stage with that section would, but claims nothing.
func DryRun(ctx context.Context, section *stage.Section, c Case) (*Decision, error) {
	c.Row.Token = ""
	return section.Stage.(*poster).decide(ctx, c)
}

func (p *poster) decide(ctx context.Context, c Case) (*Decision, error) {
	d := &Decision{Case: c, poster: p}
	if err := d.arrive(); err != nil {
		return nil, err
	}
	if err := d.readFacts(ctx); err != nil {
		return nil, err
	}
	if err := d.moderate(ctx); err != nil {
		return nil, err
	}
	switch d.Verdict.Terminal {
	case list.Accept:
		return d, d.accept(ctx)
	case list.Hold:
		return d, d.hold(ctx)
	}
	return d, nil
}

func (d *Decision) arrive() (err error) {
	if d.state, err = liststate.Read(d.Row.State); err != nil {
		return err
	}
	d.Post, err = posting.Arrive(d.site, d.List, posting.Arrival{
		EnvelopeFrom: d.Row.From, Header: d.Row.Content.Header, Body: d.Body, WasHeld: d.state.Released || d.state.Refusal != nil,
	})
	if err != nil {
		return err
	}
	if granted := d.state.Urgent; granted != nil {
		d.Post.Password.Urgent, d.Post.Password.UrgentGranted = true, *granted
	}
	d.mail = autorespond.NewMail(d.DB, d.List, d.Row, d.Post.Header, d.Post.Sender())
	d.Post.Auth = d.mail.Auth
	return nil
}

// moderate comes to the verdict: a moderator's if there is one, else the autoresponder's or the chain's.
func (d *Decision) moderate(ctx context.Context) (err error) {
	p := d.Post
	d.Verdict = chain.Verdict{Sender: p.Sender(), Pipeline: d.List.PostingPipeline}
	switch {
	case d.state.Released:
		d.Verdict.Overrule(list.Accept, "A moderator has accepted the post")
		p.Header.Set(list.ApprovedAtHeader, time.Now().Format(time.RFC1123Z))
		return nil
	case d.state.Refusal != nil:
		d.Verdict.Overrule(list.Reject, "A moderator has rejected the post")
		return nil
	}

	if d.Response, err = d.mail.Respond(ctx, list.Posting); err != nil {
		return fmt.Errorf("claim the autoresponse: %w", err)
	}
	if p.Notices = d.Response.Notices; d.Response.Discard {
		d.Verdict.Overrule(list.Discard, "The post has been answered, and autorespond_postings is respond_and_discard")
		return nil
	}
	d.Verdict = chain.Run(d.List.PostingChain, p)
	d.Verdict.Stamp(p.Header)
	if d.Verdict.Terminal == list.Accept {
		return d.limitRate(ctx)
	}
	return nil
}

func (d *Decision) limitRate(ctx context.Context) error {
	sender := d.Post.Sender()
	if d.Post.Member != nil { // or a member could put a new From on each post
		sender = d.Post.Member.Address
	}
	answer, err := allowance.Claimant{DB: d.DB, Token: d.Row.Token}.Claim(ctx, d.rate, d.List, sender)
	if err != nil {
		return fmt.Errorf("count the sender's posts: %w", err)
	}
	if !answer.IsGranted() {
		d.Verdict.Overrule(list.Hold, fmt.Sprintf("The sender is over the site's limit of posts per hour, which is %d", d.rate.Limit))
	}
	return nil
}

func (d *Decision) accept(ctx context.Context) error {
	p := d.Post
	if err := d.readRoster(ctx); err != nil {
		return fmt.Errorf("read the roster: %w", err)
	}
	var observe func(string)
	if d.Observe != nil {
		observe = func(handler string) { d.Observe(handler, p) }
		observe("")
	}
	if err := pipeline.Run(d.Verdict.Pipeline, p, observe); err != nil {
		return err
	}
	if p.Disposal == list.Preserve && !d.preserves {
		p.Disposal = list.Discard
	}
	if p.Disposal != "" {
		d.Verdict.Overrule(p.Disposal, p.Reason)
	}
	return nil
}
