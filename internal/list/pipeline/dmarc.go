package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
	"pepsi/internal/list/template"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/glob"
	"pepsi/internal/mail/message"
)

// dmarc makes the list the author of a post that receivers would refuse under the real one's name.
func dmarc(p *posting.Post) {
	l := p.List
	if l.AnonymousList || !l.DMARCMitigateUnconditionally && !p.HasStrictDMARC() {
		return
	}
	switch l.DMARCMitigateAction {
	case list.MungeFrom:
		mungeFrom(p, p.Header)
	case list.WrapMessage:
		wrapMessage(p)
	}
}

// Some receivers take an address in a display name for an attempt to deceive.
var domainInName = regexp.MustCompile(`@(?:[^ .]+\.)+[^ .]+$`)

func mungeFrom(p *posting.Post, h *message.Header) {
	author := message.Mailbox{Address: p.Sender()}
	if from := slices.DeleteFunc(h.Mailboxes("From"), func(box message.Mailbox) bool { return !strings.Contains(box.Address, "@") }); len(from) == 1 {
		author = from[0]
	}
	member, _ := p.Membership(address.Canonical(author.Address), list.RoleMember)
	nonmember, _ := p.Membership(address.Canonical(author.Address), list.RoleNonmember)
	name := domainInName.ReplaceAllString(cmp.Or(author.Name, member.Name, nonmember.Name, author.Address), "---")
	h.Set("From", message.Mailbox{Name: name + " via " + p.List.DisplayName, Address: p.List.PostingAddress()}.String())

	field := "Cc"
	if p.List.ReplyGoesToList == list.NoMunging {
		field = "Reply-To"
	}
	if author.Address != "" {
		setMailboxes(h, field, withoutRepeats(append(h.Mailboxes(field), author)))
	}
}

var keptOutside = glob.Set{
	"from", "to", "cc", "reply-to", "subject", "date", "in-reply-to", "references", "precedence", "archived-at", "list-*", "x-pepsi-list-*",
	"auto-submitted", // or members' responders would answer what they should not
}

func wrapMessage(p *posting.Post) {
	h := p.Header.Clone()
	h.DelFunc(func(name string) bool { return !keptOutside.Match(strings.ToLower(name)) })
	mungeFrom(p, h)
	h.Add("Message-ID", message.NewID(p.List.Host))
	content := message.Enclose(p.Part)
	if text := p.List.DMARCWrappedMessageText; text != "" {
		content = message.NewMultipart("mixed", message.NewText(template.Wrap(text)), content)
	}
	p.Part = message.NewMessage(h, content)
}
