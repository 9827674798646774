// Package posting is a post on its way through a list: the one value that the
// rules read and the handlers change. Nothing here touches the database.
package posting

import (
	"crypto/sha1"
	"encoding/base32"
	"slices"
	"strconv"
	"strings"

	"pepsi/internal/list"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/message"
)

// The headers that a list writes about itself begin with OwnPrefix.
const (
	OwnPrefix      = "X-Pepsi-List-"
	HopsHeader     = OwnPrefix + "Hops"
	MailFromHeader = OwnPrefix + "MailFrom"
)

// Site is what the operator has set for all lists.
type Site struct {
	Version           string
	MaxHops           int
	RemoveDKIMHeaders bool
}

// A Post is a message to one list, with all that is known about it.
type Post struct {
	*message.Part
	Site Site
	List *list.List

	Size    int      // in bytes, as it arrived
	Hops    int      // lists that it has passed already
	Senders []string // every address that may be its author's, in canonical form

	Memberships []list.Member // of the senders, in their order
	Roster      []Recipient   // who gets posts as they come

	// What the handlers have decided.
	Recipients []Recipient
	Counted    bool // it takes the list's next number
}

// A Recipient is a member who gets a copy.
type Recipient struct {
	To string
	Subscriber
}

// A Subscriber is what a copy's delivery needs to know of its member.
type Subscriber struct {
	MemberID int64  `json:"member_id"`
	Language string `json:"language"`
	Serial   int    `json:"serial"`
}

// Arrive reads a message and stamps it as a post. It fails only with [message.ErrTooComplex].
func Arrive(site Site, l *list.List, envelopeFrom string, header, body []byte) (*Post, error) {
	part, err := message.Parse(header, body)
	if err != nil {
		return nil, err
	}
	h := part.Header
	p := &Post{Part: part, Site: site, List: l, Size: len(header) + len("\r\n") + len(body), Senders: senders(h, envelopeFrom)}
	for _, value := range h.Values(HopsHeader) {
		hops, _ := strconv.Atoi(value) // 0 for nonsense, and the largest number for one that is too large
		p.Hops = max(p.Hops, hops)
	}
	// A poster could forge these. Ingress has already removed a stranger's count of hops.
	h.DelFunc(func(name string) bool { return IsOwnHeader(name) && !strings.EqualFold(name, HopsHeader) })
	if h.Get("Message-ID") == "" {
		h.Set("Message-ID", message.NewID(l.Host))
	}
	p.HashMessageID()
	h.Add(MailFromHeader, envelopeFrom)
	return p, nil
}

// IsOwnHeader reports whether a name begins with [OwnPrefix].
func IsOwnHeader(name string) bool {
	return strings.EqualFold(name[:min(len(name), len(OwnPrefix))], OwnPrefix)
}

// HashMessageID writes the two headers from which archives derive a post's address.
func (p *Post) HashMessageID() {
	sum := sha1.Sum([]byte(strings.TrimSuffix(strings.TrimPrefix(p.Header.Get("Message-ID"), "<"), ">")))
	for _, name := range []string{"Message-ID-Hash", "X-Message-ID-Hash"} {
		p.Header.Set(name, base32.StdEncoding.EncodeToString(sum[:]))
	}
}

// maxSenders bounds the look-ups, and the nonmembers, that one message can cause.
const maxSenders = 100

func senders(h *message.Header, envelopeFrom string) (found []string) {
	for _, box := range slices.Concat(h.Mailboxes("From"), []message.Mailbox{{Address: envelopeFrom}}, h.Mailboxes("Reply-To", "Sender")) {
		addr := address.Canonical(box.Address)
		if len(found) < maxSenders && address.Check(addr) == nil && strings.Contains(address.Domain(addr), ".") && !slices.Contains(found, addr) {
			found = append(found, addr)
		}
	}
	return found
}

// Sender returns the first of the senders, or "".
func (p *Post) Sender() string {
	if len(p.Senders) == 0 {
		return ""
	}
	return p.Senders[0]
}

// Membership returns a sender's membership in a role.
func (p *Post) Membership(sender, role string) (list.Member, bool) {
	return p.first(func(m list.Member) bool { return m.Address == sender && m.Role == role })
}

// PostingMember returns the first of the senders who is a member.
func (p *Post) PostingMember() (list.Member, bool) {
	return p.first(func(m list.Member) bool { return m.Role == list.RoleMember })
}

func (p *Post) first(match func(list.Member) bool) (list.Member, bool) {
	if i := slices.IndexFunc(p.Memberships, match); i >= 0 {
		return p.Memberships[i], true
	}
	return list.Member{}, false
}
