// Package dkim signs mail (RFC 6376, RFC 8463).
//
// A signer is given the hash of a body and not the body, so that a list's
// copies can share the work of hashing theirs; see [BodyHasher].
package dkim

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"pepsi/internal/mail/message"
)

// A Signer signs in a domain's name.
type Signer struct {
	Domain, Selector string
	Key              Key
}

// RecordName returns where in DNS the key of a domain's selector is published.
func RecordName(domain, selector string) string { return selector + "._domainkey." + domain }

var (
	// oversigned are named once more than they occur, so that nobody can add one for a reader to see (RFC 6376 8.15).
	oversigned = []string{"from", "subject", "to", "cc", "reply-to", "date"}
	covered    = slices.Concat(oversigned, []string{
		"sender", "message-id", "in-reply-to", "references",
		"mime-version", "content-type", "content-transfer-encoding", "content-disposition",
		"list-id", "list-help", "list-owner", "list-post", "list-archive", "list-subscribe",
		"list-unsubscribe", "list-unsubscribe-post", // RFC 8058 4
	})
)

// Sign puts a DKIM-Signature at the top of a header.
func (s Signer) Sign(h *message.Header, bodyHash []byte, now time.Time) error {
	const field = "DKIM-Signature"
	var names []string
	for _, name := range covered {
		n := h.Count(name)
		// One that is absent is left out, since a later host may supply it. But no message may gain an author.
		if name == "from" || n > 0 && slices.Contains(oversigned, name) {
			n++
		}
		names = append(names, slices.Repeat([]string{name}, n)...)
	}
	// The value's spaces are where it may be folded.
	value := fmt.Sprintf("v=1; a=%s-sha256; d=%s; s=%s; t=%d; c=relaxed/relaxed; h=%s; bh=%s; b=",
		s.Key.Algorithm(), s.Domain, s.Selector, now.Unix(), foldableNames(names), base64.StdEncoding.EncodeToString(bodyHash))
	signature, err := s.Key.sign(digest(pick(h, names), field+":"+value))
	if err != nil {
		return fmt.Errorf("sign for %s: %w", RecordName(s.Domain, s.Selector), err)
	}
	var lines []string
	for some := range slices.Chunk(signature, 54) {
		lines = append(lines, base64.StdEncoding.EncodeToString(some))
	}
	h.Prepend(field, value+strings.Join(lines, " "))
	return nil
}

func foldableNames(names []string) string {
	var lines []string
	for some := range slices.Chunk(names, 4) {
		lines = append(lines, strings.Join(some, ":"))
	}
	return strings.Join(lines, ": ")
}

// pick returns the fields that an h= tag names in lower case. Those of one name are taken from the bottom up.
func pick(h *message.Header, names []string) (fields []string) {
	byName := map[string][]string{}
	for name, raw := range h.Raw() {
		name = strings.ToLower(name)
		byName[name] = append(byName[name], raw)
	}
	for _, name := range names {
		if left := byName[name]; len(left) > 0 {
			fields, byName[name] = append(fields, left[len(left)-1]), left[:len(left)-1]
		}
	}
	return fields
}

// digest hashes the signed fields, and then the signature's own with nothing in its b= tag (RFC 6376 3.7).
func digest(signed []string, own string) []byte {
	var text []byte
	for _, field := range signed {
		text = append(appendField(text, field), crlf...)
	}
	sum := sha256.Sum256(appendField(text, own))
	return sum[:]
}
