package fanout

import (
	"fmt"
	"strconv"
	"strings"

	"pepsi/internal/list/posting"
	"pepsi/internal/queue"
)

// State is state.list, on a post and on its copies.
type State struct {
	ID string `json:"id"`

	// On a post whose fan-out has begun.
	Pending []string `json:"pending_rcpt,omitzero"` // as [pack] writes them
	Tail    int      `json:"tail_rcpt,omitzero"`    // further ones, in the queue's table of tails
	Total   int      `json:"total_rcpt,omitzero"`

	// On a member's copy.
	*posting.Subscriber
}

// ReadState returns state.list, which is zero if there is none.
func ReadState(s queue.State) (State, error) {
	var state struct{ List State }
	err := s.Decode(&state)
	return state.List, err
}

// HasBegun reports whether the post has been accepted, and its recipients fixed.
func (s State) HasBegun() bool { return s.Pending != nil }

// Remaining counts the members who have no row yet.
func (s State) Remaining() int { return len(s.Pending) + s.Tail }

// pack writes a recipient as one string. Each batch reads and writes all that
// remain, and as objects they would be a fifth of the whole fan-out's work.
func pack(r posting.Recipient) string {
	return fmt.Sprintf("%d %d %s %s", r.MemberID, r.Serial, r.Language, r.To)
}

func unpack(text string) (r posting.Recipient, err error) {
	words := strings.SplitN(text, " ", 4) // only the address can have a space
	if len(words) < 4 {
		return r, fmt.Errorf("%#q is not an id, a serial, a language and an address", text)
	}
	r.Language, r.To = words[2], words[3]
	if r.MemberID, err = strconv.ParseInt(words[0], 10, 64); err == nil {
		r.Serial, err = strconv.Atoi(words[1])
	}
	return r, err
}
