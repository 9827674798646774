// Package notice writes the mail that a list sends on its own account.
//
// A notice is a value until a [Writer] makes a queue row of it, so whoever
// decides to send one needs neither the database nor the wording.
package notice

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"pepsi/internal/cli"
	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/list/template"
	"pepsi/internal/mail/message"
	"pepsi/internal/queue"
)

// A Notice is one message from a list.
type Notice struct {
	From     string // by default the list's -bounces address
	To       string // the list's -owner address stands for each owner and moderator
	Language string // by default the list's
	Subject  string

	Template template.Name
	Text     string // takes the place of a template
	Values   template.Values
	Enclosed []*message.Part // messages

	Answers *message.Header // of the mail to which it is an automatic reply, if it is one
}

// A Writer writes one list's notices.
type Writer struct {
	List           *list.List
	Templates      template.Set
	Administrators []list.Member
	SiteOwner      string
	Stage          string // where its rows go
	// Hops is that of the mail that has led to the notices. They count as one
	// more, so that two lists which own each other cannot go on for ever.
	Hops int
}

// NewWriter reads what a list's notices need.
func NewWriter(ctx context.Context, q database.Querier, l *list.List, siteOwner, stage string) (w Writer, err error) {
	w = Writer{List: l, SiteOwner: siteOwner, Stage: stage}
	if w.Templates, err = template.Load(ctx, q, template.Place{List: l}); err != nil {
		return w, fmt.Errorf("read the templates: %w", err)
	}
	w.Administrators, err = list.Administrators(ctx, q, l)
	return w, err
}

// Owners returns who gets mail for the -owner address: the owners and
// moderators whose delivery is enabled or, if there are none, the site's owner.
func (w Writer) Owners() (owners []list.Member) {
	for _, m := range w.Administrators {
		if m.DeliveryStatus == list.Enabled {
			owners = append(owners, m)
		}
	}
	if owners == nil {
		return []list.Member{{DeliverTo: w.SiteOwner, Language: w.List.PreferredLanguage}}
	}
	return owners
}

// Recipients returns the envelope's recipients for a notice.
func (w Writer) Recipients(n Notice) (to []string) {
	if n.To != w.List.Address(list.Owner) {
		return []string{n.To}
	}
	for _, m := range w.Owners() {
		to = append(to, m.DeliverTo)
	}
	return to
}

// Text returns a notice's words.
func (w Writer) Text(n Notice) string {
	text := n.Text
	if n.Template != "" {
		text = w.Templates.Find(n.Template, n.Language).Body
	}
	return template.Wrap(template.Parse(text).Fill(n.Values, template.Common(w.List, w.SiteOwner)))
}

// Rows returns a new row for each notice.
func (w Writer) Rows(notices ...Notice) []queue.Message {
	rows := make([]queue.Message, len(notices))
	for i, n := range notices {
		header, body := w.compose(n).Join()
		content := &queue.Content{Header: header, Body: queue.NewBody(body)}
		rows[i] = queue.NewMessage(w.Stage, w.List.Address(list.Bounces), w.Recipients(n), content)
	}
	return rows
}

func (w Writer) compose(n Notice) *message.Part {
	h := new(message.Header)
	h.Add("From", message.Mailbox{Address: cmp.Or(n.From, w.List.Address(list.Bounces))}.String())
	h.Add("To", message.Mailbox{Address: n.To}.String())
	h.SetText("Subject", n.Subject)
	h.Add("Date", time.Now().Format(time.RFC1123Z))
	h.Add("Message-ID", message.NewID(w.List.Host))
	if n.Answers != nil {
		h.ReplyTo(n.Answers)
		h.Add("Auto-Submitted", "auto-replied")
	} else {
		h.Add("Auto-Submitted", "auto-generated")
	}
	// Not every responder knows Auto-Submitted.
	h.Add("Precedence", "bulk")
	h.Add("X-Ack", "No")
	h.Add("X-Auto-Response-Suppress", "OOF, AutoReply")
	h.Add(list.VersionHeader, cli.Version)
	h.Add(list.HopsHeader, strconv.Itoa(w.Hops+1))
	w.List.AddHeaders(h, false)

	content := message.NewText(w.Text(n))
	if len(n.Enclosed) > 0 {
		parts := []*message.Part{content}
		for _, m := range n.Enclosed {
			m.ShortenLines()
			parts = append(parts, message.Enclose(m))
		}
		content = message.NewMultipart("mixed", parts...)
	}
	return message.NewMessage(h, content)
}

// Subject returns a message's subject as a notice quotes it.
func Subject(h *message.Header) string {
	const longest = 200
	subject := []rune(cmp.Or(h.Text("Subject"), "(no subject)"))
	if len(subject) > longest {
		return string(subject[:longest]) + "…"
	}
	return string(subject)
}
