package ingress

import (
	"net/netip"
	"strings"

	"github.com/emersion/go-smtp"

	"pepsi/internal/config"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/dsn"
	"pepsi/internal/queue"
)

// maxParameter is what RFC 3461 4.2 allows for ORCPT, and more than it does for ENVID.
const maxParameter = 500

// A client is stored as state.client.
type client struct {
	IP            netip.Addr `json:"ip,omitzero"`
	Helo          string     `json:"helo"`
	Listener      string     `json:"listener"`
	Authenticated bool       `json:"authenticated"`
	Size          int64      `json:"size"` // of the message as it was sent

	standing config.Standing
}

// An envelope is what MAIL and RCPT have said.
type envelope struct {
	client client
	from   string
	to     []string
	has    map[mailbox]bool // the addresses in to
	dsn    dsn.Params
	utf8   bool
}

// A mailbox is an address however it is spelt. Only its own host may ignore the case of a local part (RFC 5321 2.4).
type mailbox struct{ local, domain string }

func newEnvelope(client client, from string, options *smtp.MailOptions) *envelope {
	params := dsn.Params{Ret: string(options.Return), EnvID: options.EnvelopeID}
	return &envelope{client: client, from: from, has: map[mailbox]bool{}, dsn: params, utf8: options.UTF8}
}

// add records that a recipient's mail goes to a destination, unless another's already does.
func (e *envelope) add(recipient, destination string, options *smtp.RcptOptions) {
	local, _ := address.Split(destination)
	box := mailbox{local, address.Domain(destination)}
	if e.has[box] {
		return
	}
	var wishes dsn.Recipient
	for _, event := range options.Notify {
		wishes.Notify = append(wishes.Notify, string(event))
	}
	switch {
	case options.OriginalRecipient != "":
		wishes.ORCPT = strings.ToLower(string(options.OriginalRecipientType)) + ";" + options.OriginalRecipient
	case destination != recipient:
		wishes.ORCPT = "rfc822;" + address.ForWire(recipient)
	}
	e.to, e.dsn.Rcpt, e.has[box] = append(e.to, destination), append(e.dsn.Rcpt, wishes), true
}

func (e *envelope) message(stage string, content *queue.Content) queue.Message {
	m := queue.NewMessage(stage, e.from, e.to, content)
	m.State = m.State.With("client", e.client).With("dsn", e.dsn)
	return m
}

// requote puts back the quotes that go-smtp takes from a local part.
func requote(path string) string {
	at := strings.LastIndexByte(path, '@')
	if at < 0 {
		return path
	}
	return address.Quote(path[:at]) + path[at:]
}

// cleanHelo makes what a client calls itself fit for a header, the log and the database.
func cleanHelo(name string) string {
	const maxDomain = 255
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || strings.ContainsRune(`()<>@,;\"`, r) {
			return '?'
		}
		return r
	}, name[:min(len(name), maxDomain)])
}
