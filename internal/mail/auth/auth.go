// Package auth is what is known about where a message came from, as stored in state.auth.
package auth

import (
	"regexp"
	"strings"
)

// Results are verdicts in the words of RFC 8601, such as "pass". One that is empty was not checked.
type Results struct {
	SPF   string `json:"spf,omitempty"`
	DKIM  string `json:"dkim,omitempty"`
	DMARC string `json:"dmarc,omitempty"`
	// Policy is what the From domain asks for mail that fails DMARC: "none", "quarantine" or "reject".
	// It is "unknown" if DNS gave no answer, and empty if nothing is published.
	Policy string `json:"dmarc_policy,omitempty"`
}

// IsStrict reports whether receivers may refuse the message once a list has changed it.
// A policy that could not be read is taken to be strict, since that is the safer mistake.
func (r Results) IsStrict() bool {
	switch strings.ToLower(r.Policy) {
	case "reject", "quarantine", "unknown":
		return true
	}
	return false
}

// IsForged reports whether the From domain disowns the message, so that an answer would reach a bystander.
func (r Results) IsForged() bool { return strings.EqualFold(r.DMARC, "fail") }

var keyword = regexp.MustCompile(`^[A-Za-z]+$`)

// Field returns the value of an Authentication-Results field (RFC 8601) in a host's name, or "" if nothing was checked.
func (r Results) Field(host string) string {
	var results []string
	for _, verdict := range [][2]string{{"spf", r.SPF}, {"dkim", r.DKIM}, {"dmarc", r.DMARC}} {
		if keyword.MatchString(verdict[1]) {
			results = append(results, verdict[0]+"="+verdict[1])
		}
	}
	if results == nil {
		return ""
	}
	return host + "; " + strings.Join(results, "; ")
}
