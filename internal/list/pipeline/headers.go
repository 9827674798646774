package pipeline

import (
	"slices"
	"strconv"
	"strings"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/glob"
	"pepsi/internal/mail/message"
)

func cookHeaders(p *posting.Post) {
	h, l := p.Header, p.List
	h.Set(posting.OwnPrefix+"Version", p.Site.Version)
	h.Set(posting.HopsHeader, strconv.Itoa(p.Hops+1))
	if !h.Has("Precedence") {
		h.Add("Precedence", "list")
	}

	var replyTo []message.Mailbox
	if explicit := l.ReplyGoesToList == list.ExplicitHeader || l.ReplyGoesToList == list.ExplicitHeaderOnly; explicit {
		replyTo = message.ParseMailboxes(l.ReplyToAddress)
	}
	if l.FirstStripReplyTo {
		h.Del("Reply-To")
	}
	replyTo = append(replyTo, h.Mailboxes("Reply-To")...)
	if l.ReplyGoesToList == list.PointToList {
		replyTo = append(replyTo, listMailbox(p))
	}
	setMailboxes(h, "Reply-To", withoutRepeats(replyTo))
}

func listMailbox(p *posting.Post) message.Mailbox {
	return message.Mailbox{Name: p.List.Description, Address: p.List.PostingAddress()}
}

func withoutRepeats(boxes []message.Mailbox) []message.Mailbox {
	seen := map[string]bool{}
	return slices.DeleteFunc(boxes, func(box message.Mailbox) bool {
		addr := address.Canonical(box.Address)
		repeated := seen[addr]
		seen[addr] = true
		return repeated
	})
}

// setMailboxes leaves a field that says this already as it is spelled, since a signature may cover it.
func setMailboxes(h *message.Header, name string, boxes []message.Mailbox) {
	switch {
	case h.Count(name) <= 1 && slices.Equal(boxes, h.Mailboxes(name)):
	case len(boxes) == 0:
		h.Del(name)
	default:
		h.Set(name, message.FormatMailboxes(boxes...))
	}
}

func rfc2369(p *posting.Post) {
	h, l := p.Header, p.List
	if !l.IncludeRFC2369Headers {
		return
	}
	mailto := func(kind list.Kind, query string) string { return "<mailto:" + l.Address(kind) + query + ">" }
	post := "NO"
	if l.AllowListPosts {
		post = mailto(list.Posting, "")
	}
	remove(h, glob.Set{"list-*"}) // another list's would send a member to the wrong place
	h.Add("List-Id", strings.TrimSpace(message.Phrase(l.Description)+" <"+l.ID+">"))
	h.Add("List-Help", mailto(list.Request, "?subject=help"))
	h.Add("List-Owner", mailto(list.Owner, ""))
	h.Add("List-Post", post)
	h.Add("List-Subscribe", mailto(list.Join, ""))
	h.Add("List-Unsubscribe", mailto(list.Leave, ""))
}
