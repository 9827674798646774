// Package sign is the signing tail: pepsi-stage-dkim-sign.
package sign

import (
	"context"
	"fmt"
	"sync"
	"time"

	"pepsi/internal/config"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/dkim"
	"pepsi/internal/mail/message"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// DKIM is pepsi-stage-dkim-sign.
var DKIM = &stage.Program{
	Name:    "pepsi-stage-dkim-sign",
	Summary: "sign our own mail with DKIM",
	New:     newSigner,
}

type dkimSigner struct {
	site      *config.Site
	nextStage string
	hashes    *bodyHashes

	mu   sync.Mutex
	keys map[string]dkim.Key // by path
}

func newSigner(s *stage.Section) stage.Stage {
	s.Needs = queue.Whole
	return &dkimSigner{
		site:      s.Pipeline.Site,
		nextStage: s.NeedLink(stage.Onward, "NEXT_STAGE", "sends the mail on its way"),
		hashes:    newBodyHashes(),
		keys:      map[string]dkim.Key{},
	}
}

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
		content := *job.Content
		content.Header = header.Bytes()
		job.Content = &content
		break
	}
	return queue.Divide(job.Advance(s.nextStage)), nil
}

// signer reads a key when it is first needed. While it cannot, mail waits: unsigned, it would be refused.
func (s *dkimSigner) signer(domain config.SigningDomain, selector string) (dkim.Signer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := domain.KeyPath(selector)
	if _, ok := s.keys[path]; !ok {
		key, err := dkim.ReadKey(path)
		if err != nil {
			return dkim.Signer{}, fmt.Errorf("read the DKIM key of %s: %w", domain.Domain, err)
		}
		s.keys[path] = key
	}
	return dkim.Signer{Domain: domain.Domain, Selector: selector, Key: s.keys[path]}, nil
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
