// Package bounce reads the reports of mail systems, and tells a dead address
// from a refused message.
//
// Only the mail system's own words are evidence, never the message that it
// returns. In doubt an address is not called dead.
package bounce

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pepsi/internal/mail/message"
)

// Verdict is what a report means for an address.
type Verdict string

// The verdicts.
const (
	// Dead is about the address: no such user or host, moved, disabled, or a mailbox that stays full.
	Dead Verdict = "dead"
	// Refused is about the message or its sender: spam, DMARC, reputation, size or a connector.
	// A permanent failure of unknown cause is Refused too.
	Refused Verdict = "refused"
	// Delayed mail is still being tried.
	Delayed Verdict = "delayed"
	// Delivered is a report of success.
	Delivered Verdict = "delivered"
)

// Failure is what a report says of one recipient.
type Failure struct {
	Recipient  string // may be empty
	Verdict    Verdict
	Status     string // an RFC 3463 code such as 5.1.1; may be empty
	Diagnostic string // one line of valid UTF-8, of at most 300 characters
}

// What lies past these limits is not read.
const (
	maxText       = 64 << 10 // bytes of a report's text, and of its status fields
	maxEvidence   = 4 << 10  // bytes about one recipient
	maxRecipients = 200
	maxDiagnostic = 300 // characters
)

// Read returns what a bounce says of each recipient that it names, or nil for
// other mail, such as a vacation reply or an abuse report.
func Read(envelopeFrom string, m *message.Part) []Failure {
	r := open(m)
	if !r.isBounce(envelopeFrom) {
		return nil
	}
	failures := r.failures()
	// A gateway may wrap a report in a notice of its own that says nothing.
	if f := failures[0]; len(failures) == 1 && f.Recipient == "" && cause(f.Status, r.prose) == "" {
		if inner := r.wrapped(); inner != nil {
			return open(inner).failures()
		}
	}
	return failures
}

// failures returns at least one, though the report name nobody.
func (r report) failures() []Failure {
	entries := r.entries
	switch {
	case len(entries) == 0:
		entries = r.proseEntries()
	case len(entries) == 1 && entries[0].recipient == "":
		entries[0].recipient = r.proseEntries()[0].recipient
	}
	sender := mailbox(r.Header.Get("To"))
	failures := make([]Failure, len(entries))
	for i, passage := range passagesAbout(entries, r.prose) {
		failures[i] = entries[i].judge(passage, sender)
	}
	return failures
}

// entry is what a report states of one recipient (RFC 3464 section 2.3). Any field may be empty.
type entry struct {
	recipient, action, status, diagnostic string
}

// judge goes by the diagnostic, and where that says nothing by the passage of
// prose about the recipient. The sender is that of the message that bounced.
func (e entry) judge(passage, sender string) Failure {
	diagnostic := cmp.Or(clip(e.diagnostic, maxEvidence), tellingLines(passage))
	// The remote server's code comes first: the reporter's is often a guess from the reply's three digits.
	status := statusIn(diagnostic, e.status)
	f := Failure{Recipient: e.recipient, Status: status, Diagnostic: oneLine(diagnostic)}
	named, bare := addressInReply(diagnostic)
	isRecipient := strings.EqualFold(named, e.recipient)
	switch {
	case e.action == "delayed":
		f.Verdict = Delayed
	case slices.Contains([]string{"delivered", "deliverable", "relayed", "expanded"}, e.action):
		f.Verdict = Delivered
	case beforeRecipient().MatchString(passage), named != "" && !isRecipient && strings.EqualFold(named, sender):
		f.Verdict = Refused
	default:
		f.Verdict = cause(status, diagnostic)
	}
	if f.Verdict == "" {
		f.Verdict = cause(status, passage)
	}
	if f.Verdict == "" && isRecipient && bare {
		f.Verdict = Dead
	}
	f.Verdict = cmp.Or(f.Verdict, Refused)
	return f
}

// clip cuts text to at most n bytes of valid UTF-8.
func clip(text string, n int) string { return strings.ToValidUTF8(text[:min(len(text), n)], "") }

func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxDiagnostic {
		line = append(line[:maxDiagnostic-1], '…')
	}
	return string(line)
}

var byGravity = []Verdict{Delivered, Delayed, Refused, Dead}

// Gravest returns the failure that stands for all when the member is known
// from the envelope, or the zero Failure if there is none.
func Gravest(failures []Failure) Failure {
	if len(failures) == 0 {
		return Failure{}
	}
	return slices.MaxFunc(failures, func(a, b Failure) int {
		return slices.Index(byGravity, a.Verdict) - slices.Index(byGravity, b.Verdict)
	})
}
