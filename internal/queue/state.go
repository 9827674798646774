package queue

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"pepsi/internal/mail/dsn"
)

// State is the JSON object in which stages leave notes for later ones. Members
// that a stage does not know pass through it unchanged. The zero State is empty.
type State string

type object = map[string]json.RawMessage

// ParseState checks that text is a JSON object.
func ParseState(text string) (State, error) {
	var members object
	if err := json.Unmarshal([]byte(text), &members); err != nil || members == nil {
		return "", errors.New(`not a JSON object, such as {"spam": true}`)
	}
	return State(text), nil
}

// Decode fills those fields of a struct that the state has members for.
func (s State) Decode(into any) error {
	if s == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(s), into); err != nil {
		return fmt.Errorf("read the state: %w", err)
	}
	return nil
}

// With returns the state with one member set to a value, which must have a JSON form.
func (s State) With(name string, value any) State {
	members := s.members()
	members[name] = encode(value)
	return State(encode(members))
}

// At returns the JSON at a path such as "auth.dmarc", or nil.
func (s State) At(path string) json.RawMessage {
	value := json.RawMessage(s)
	for name := range strings.SplitSeq(path, ".") {
		value = State(value).members()[name]
	}
	return value
}

// DSN returns state.dsn, or as much of it as can be read: mail is not held up for it.
func (s State) DSN() dsn.Params {
	var state struct{ DSN dsn.Params }
	if strings.Contains(string(s), `"dsn"`) {
		_ = s.Decode(&state)
	}
	return state.DSN
}

// WithResults returns the state with a result in each element of state.dsn.rcpt.
func (s State) WithResults(results []dsn.Result) State {
	old := s.recipients()
	recipients := make([]json.RawMessage, len(results))
	for i, result := range results {
		var recipient State
		if i < len(old) {
			recipient = State(old[i])
		}
		recipients[i] = json.RawMessage(recipient.With("result", result))
	}
	return s.With("dsn", State(s.At("dsn")).With("rcpt", recipients))
}

// slicer returns a function that narrows state.dsn.rcpt to some indexes.
func (s State) slicer() func(indexes []int) State {
	recipients := s.recipients()
	if recipients == nil {
		return func([]int) State { return s }
	}
	params := State(s.At("dsn")).With("rcpt", nil)
	rest := s.With("dsn", nil)
	return func(indexes []int) State {
		return rest.With("dsn", params.With("rcpt", pick(recipients, indexes, json.RawMessage("{}"))))
	}
}

func (s State) recipients() (recipients []json.RawMessage) {
	if State(s.At("dsn.rcpt")).Decode(&recipients) != nil {
		return nil
	}
	return recipients
}

// members is empty for anything but an object.
func (s State) members() object {
	var members object
	if s.Decode(&members) != nil || members == nil {
		return object{}
	}
	return members
}

// MarshalJSON returns the state itself.
func (s State) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte("{}"), nil
	}
	return []byte(s), nil
}

func encode(value any) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // a fault of the caller's type, whatever the message
	}
	return text
}
