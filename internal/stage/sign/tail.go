package sign

import (
	"fmt"
	"sync"

	"pepsi/internal/config"
	"pepsi/internal/mail/dkim"
	"pepsi/internal/mail/message"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// A tail is what any signing stage needs.
type tail struct {
	site      *config.Site
	nextStage string
	hashes    *bodyHashes

	mu   sync.Mutex
	keys map[string]dkim.Key // by path
}

func newTail(s *stage.Section) *tail {
	s.Needs = queue.Whole
	return &tail{
		site:      s.Pipeline.Site,
		nextStage: s.NeedLink(stage.Onward, "NEXT_STAGE", "sends the mail on its way"),
		hashes:    newBodyHashes(),
		keys:      map[string]dkim.Key{},
	}
}

// signer reads a key when it is first needed. While it cannot, mail waits: unsigned, it would be refused.
func (t *tail) signer(domain config.SigningDomain, selector string) (dkim.Signer, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	path := domain.KeyPath(selector)
	if _, ok := t.keys[path]; !ok {
		key, err := dkim.ReadKey(path)
		if err != nil {
			return dkim.Signer{}, fmt.Errorf("read the DKIM key of %s: %w", domain.Domain, err)
		}
		t.keys[path] = key
	}
	return dkim.Signer{Domain: domain.Domain, Selector: selector, Key: t.keys[path]}, nil
}

func (t *tail) passOnWith(job *stage.Job, header *message.Header) queue.Outcome {
	content := *job.Content
	content.Header = header.Bytes()
	job.Content = &content
	return queue.Divide(job.Advance(t.nextStage))
}
