// Package pipeline transforms an accepted post and chooses who gets it.
//
// The handlers have Mailman's names and order. Each changes the post in memory
// and nothing else; the stage commits what they have decided.
package pipeline

import (
	"slices"

	"pepsi/internal/list"
	"pepsi/internal/list/decorate"
	"pepsi/internal/list/posting"
)

var defaultPostingPipeline = []struct {
	name   string
	handle func(*posting.Post)
}{
	{"member-recipients", memberRecipients},
	{"cleanse", cleanse},
	{"cleanse-dkim", cleanseDKIM},
	{"cook-headers", cookHeaders},
	{"subject-prefix", subjectPrefix},
	{"rfc-2369", rfc2369},
	{"after-delivery", afterDelivery},
	{"to-outgoing", toOutgoing},
}

// Run takes a post through every handler.
func Run(p *posting.Post) {
	for _, handler := range defaultPostingPipeline {
		handler.handle(p)
	}
}

func memberRecipients(p *posting.Post) {
	p.Recipients = p.Roster
	if author, ok := p.Membership(p.Sender(), list.RoleMember); ok && !author.ReceiveOwnPostings {
		p.Recipients = slices.DeleteFunc(slices.Clone(p.Roster), func(r posting.Recipient) bool { return r.MemberID == author.ID })
	}
}

func afterDelivery(p *posting.Post) { p.Counted = true }

// toOutgoing does once, for the body that all copies share, what their decoration will need.
func toOutgoing(p *posting.Post) { decorate.Prepare(p.Part) }
