package list

import (
	"crypto/rand"
	"encoding/hex"
	"regexp"
	"strings"

	"pepsi/internal/mail/address"
)

// NewToken returns a secret that stands for one step that is yet to be taken. It has the form of Mailman's.
func NewToken() string {
	var random [20]byte
	rand.Read(random[:])
	return hex.EncodeToString(random[:])
}

// IsToken reports whether text has the form of a token.
var IsToken = regexp.MustCompile(`^[0-9a-f]{40}$`).MatchString

// AddressWith returns the list's address of that kind, with a detail such as a token.
func (l *List) AddressWith(kind Kind, detail string) string {
	return l.Name + "-" + string(kind) + "+" + detail + "@" + l.Host
}

// Detail returns what follows the first "+" in the local part of one of a list's addresses.
func Detail(addr string) string {
	local, _ := address.Split(addr)
	_, detail, _ := strings.Cut(address.Unquote(local), "+")
	return detail
}
