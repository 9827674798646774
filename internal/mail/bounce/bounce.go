// Package bounce reads the reports of mail systems, and tells a dead address
// from a refused message.
package bounce

import (
	"slices"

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

// Read returns what a bounce says of each recipient that it names, or nil for
// other mail, such as a vacation reply or an abuse report.
func Read(envelopeFrom string, m *message.Part) []Failure {
	return nil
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
