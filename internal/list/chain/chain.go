// Package chain decides whether a post is accepted, held, rejected or discarded.
//
// The names of rules are Mailman's, and a compatibility identifier: they appear
// in headers, which people's filters read.
package chain

import (
	"cmp"
	"strings"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
	"pepsi/internal/mail/message"
)

var defaultPostingChain = []link{
	{noSenders, jump(list.Discard)},
	{loop, jump(list.Discard)},
	{memberModeration, moderation},
	{nonmemberModeration, moderation},
	{maxSize, record},
	{anyHit, jump(list.Hold)},
	{truth, jump(list.Accept)},
}

// A link says where a rule's hit leads. [list.Defer] is on to the next link.
type link struct {
	rule rule
	then func(*hit) list.Action
}

func jump(terminal list.Action) func(*hit) list.Action {
	return func(*hit) list.Action { return terminal }
}

func moderation(h *hit) list.Action { return h.action }

var record = jump(list.Defer)

// A Verdict is what the chain has made of a post.
type Verdict struct {
	Terminal     list.Action
	Hits, Misses []string // rule names, in the order in which they ran
	Reasons      []string
	Sender       string   // whom the reasons concern
	Strangers    []string // senders to be noted as nonmembers
}

// Run takes a post through the chain. It changes nothing.
func Run(p *posting.Post) Verdict {
	v := Verdict{Terminal: list.Defer, Sender: p.Sender()}
	for links := defaultPostingChain; v.Terminal == list.Defer; links = links[1:] {
		rule := links[0].rule
		switch h := rule.check(p, &v); {
		case h != nil && !rule.unrecorded:
			v.Hits, v.Reasons, v.Sender = append(v.Hits, rule.name), append(v.Reasons, h.reason), cmp.Or(h.sender, v.Sender)
			fallthrough
		case h != nil:
			v.Terminal = links[0].then(h)
		case !rule.unrecorded:
			v.Misses = append(v.Misses, rule.name)
		}
	}
	return v
}

// Stamp writes the rules' results into a post's header.
func (v Verdict) Stamp(h *message.Header) {
	if len(v.Hits) > 0 {
		h.Add(posting.OwnPrefix+"Rule-Hits", strings.Join(v.Hits, "; "))
	}
	if len(v.Misses) > 0 {
		h.Add(posting.OwnPrefix+"Rule-Misses", strings.Join(v.Misses, "; "))
	}
}
