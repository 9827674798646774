// Package sign is the signing tail: pepsi-stage-dkim-sign.
package sign

import (
	"context"
	"time"

	"pepsi/internal/mail/address"
	"pepsi/internal/mail/message"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// DKIM is pepsi-stage-dkim-sign.
var DKIM = &stage.Program{
	Name:    "pepsi-stage-dkim-sign",
	Summary: "sign our own mail with DKIM",
	New:     func(s *stage.Section) stage.Stage { return &dkimSigner{newTail(s)} },
}

type dkimSigner struct{ *tail }

func (s *dkimSigner) Step(ctx context.Context, job *stage.Job) (queue.Outcome, error) {
	header := message.ParseHeader(job.Content.Header)
	for _, claimed := range answerableDomains(job.Message, header) {
		domain, ok := s.site.SigningDomain(claimed)
		if !ok {
			continue
		}
		bodyHash, err := s.hashes.of(ctx, job)
		if err != nil {
			return queue.Outcome{}, err
		}
		for _, selector := range domain.Selectors {
			signer, err := s.signer(domain, selector)
			if err == nil {
				err = signer.Sign(header, bodyHash, time.Now())
			}
			if err != nil {
				return queue.Outcome{}, err
			}
		}
		return s.passOnWith(job, header), nil
	}
	return queue.Divide(job.Advance(s.nextStage)), nil
}

// answerableDomains returns those in whose name a message may be signed, the best first.
func answerableDomains(m queue.Message, header *message.Header) []string {
	var state struct{ Client *struct{ Authenticated bool } }
	if m.State.Decode(&state) != nil {
		return nil
	}
	sender, author := address.Domain(m.From), ""
	if authors := header.Mailboxes("From"); len(authors) == 1 {
		author = address.Domain(authors[0].Address)
	}
	switch {
	case state.Client == nil && m.From == "": // a report of ours
		return []string{author}
	case state.Client == nil: // a list's mail, whose author may be anyone who claims to be
		return []string{sender}
	case state.Client.Authenticated:
		return []string{author, sender}
	}
	return nil
}
