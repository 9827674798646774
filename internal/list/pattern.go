package list

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/dlclark/regexp2/v2"

	"pepsi/internal/mail/address"
)

// AddressPatterns is a set of addresses. An entry is one address or, if it
// begins with "^", a Python regular expression. Both ignore case.
type AddressPatterns []string

// Match reports whether the address is in the set. An expression that is invalid, or runs out of time, does not match.
func (p AddressPatterns) Match(addr string) bool {
	addr = address.Canonical(addr)
	return slices.ContainsFunc(p, func(entry string) bool {
		if !isExpression(entry) {
			return address.Canonical(entry) == addr
		}
		expression, err := compile(entry)
		if err != nil {
			return false
		}
		// As in Python's re.match, each side of ^a|b has to match at the start.
		match, err := expression.FindStringMatch(addr)
		return err == nil && match != nil && match.RuneIndex == 0
	})
}

// MarshalJSON writes an array, also for the empty set.
func (p AddressPatterns) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]string{}, p...))
}

// CheckExpression reports why source is not a Python regular expression, if it is not.
func CheckExpression(source string) error {
	_, err := compile(source)
	return err
}

// Search reports whether a Python regular expression matches anywhere in text,
// ignoring case. One that is invalid, or runs out of time, does not match.
func Search(source, text string) bool {
	expression, err := compile(source)
	if err != nil {
		return false
	}
	found, err := expression.MatchString(text)
	return err == nil && found
}

func isExpression(entry string) bool { return strings.HasPrefix(entry, "^") }

const matchTimeout = 250 * time.Millisecond

var (
	compiled sync.Map // of *regexp2.Regexp, by source
	// Python reads {,3} as {0,3}, and regexp2 as plain text.
	noLowerBound = regexp.MustCompile(`([^\\])\{(,\d*\})`)
)

func compile(source string) (*regexp2.Regexp, error) {
	if expression, ok := compiled.Load(source); ok {
		return expression.(*regexp2.Regexp), nil
	}
	// The RE2 option adds Python's (?P<name>...) and (?P=name), and takes no feature away.
	expression, err := regexp2.Compile(noLowerBound.ReplaceAllString(source, "${1}{0${2}"), regexp2.RE2|regexp2.IgnoreCase)
	if err != nil {
		return nil, err
	}
	expression.MatchTimeout = matchTimeout
	compiled.Store(source, expression)
	return expression, nil
}

func parsePatterns(text string) (AddressPatterns, error) {
	text, err := parseParagraphs(text)
	if err != nil {
		return nil, err
	}
	entries := splitEntries(text)
	var wrong []string
	for _, entry := range entries {
		if err := checkEntry(entry); err != nil {
			wrong = append(wrong, err.Error())
		}
	}
	if wrong != nil {
		return nil, errors.New(strings.Join(wrong, "; "))
	}
	return entries, nil
}

func checkEntry(entry string) error {
	if isExpression(entry) {
		_, err := compile(entry)
		return err
	}
	// "*@example.org" is a valid address, but never the one that was meant.
	if address.Check(entry) != nil || strings.Contains(entry, "*") {
		return fmt.Errorf("%#q will not do; write one address, or a regular expression that begins with ^, such as ^.*@example\\.org$", entry)
	}
	return nil
}

// splitEntries cuts at line ends, and at the spaces and commas that no bracket or backslash protects.
func splitEntries(text string) (entries []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line) + "\n"
		start, depth, inClass, escaped := 0, 0, false, false
		for i, r := range line {
			switch {
			case r == '\n', (r == ',' || unicode.IsSpace(r)) && depth <= 0 && !inClass && !escaped:
				if i > start {
					entries = append(entries, line[start:i])
				}
				start = i + len(string(r))
			case escaped:
				escaped = false
			case r == '\\':
				escaped = true
			case inClass:
				inClass = r != ']'
			case r == '[':
				inClass = true
			case r == '(' || r == '{':
				depth++
			case r == ')' || r == '}':
				depth--
			}
		}
	}
	return entries
}
