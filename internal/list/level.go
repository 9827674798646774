package list

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/database"
)

// A Level is a membership, an address or a user, as what has preferences.
type Level struct {
	Choices    Choices // as they were read
	table, key string
	value      any
}

// Level returns the user's preferences.
func (u User) Level() Level { return Level{u.Choices, "pepsi.list_user", "id", u.ID} }

// Level returns the address's preferences.
func (a Address) Level() Level { return Level{a.Choices, "pepsi.address", "email", a.Email} }

// Level returns the membership's preferences.
func (m Membership) Level() Level { return Level{m.Choices, "pepsi.member", "id", m.ID} }

// Choose changes some preferences, and leaves the others.
func (l Level) Choose(ctx context.Context, q database.Querier, choices Choices) error {
	return l.update(ctx, q, `jsonb_strip_nulls(preferences || coalesce($2::jsonb, '{}'))`, choices)
}

// Clear unsets every preference.
func (l Level) Clear(ctx context.Context, q database.Querier) error { return l.update(ctx, q, `'{}'`) }

func (l Level) update(ctx context.Context, q database.Querier, value string, args ...any) error {
	_, err := q.Exec(ctx, `UPDATE `+l.table+` SET preferences = `+value+` WHERE `+l.key+` = $1`, append([]any{l.value}, args...)...)
	return err
}

// The places that a value in effect can come from, nearest first.
const (
	FromMembership = "membership"
	FromAddress    = "address"
	FromUser       = "user"
	FromList       = "list"
	FromSystem     = "system"
)

// An Effect is the value that a preference has for a member, and where that is set.
type Effect struct {
	Name  string `json:"name"`
	Value any    `json:"value"` // a bool or a string
	From  string `json:"level"`
}

// Effects returns each of the [Preferences] as it is for a membership of the list.
func Effects(ctx context.Context, q database.Querier, l *List, m Membership) ([]Effect, error) {
	var ofAddress, ofUser Choices
	err := q.QueryRow(ctx, `SELECT a.preferences, u.preferences FROM pepsi.member m`+withLevels+`WHERE m.id = $1`, m.ID).Scan(&ofAddress, &ofUser)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrNoMember
	}
	language, _ := json.Marshal(l.PreferredLanguage) // a string cannot fail
	levels := []struct {
		name    string
		choices Choices
	}{{FromList, Choices{"preferred_language": language}}, {FromUser, ofUser}, {FromAddress, ofAddress}, {FromMembership, m.Choices}}

	effects := make([]Effect, len(Preferences))
	for i, p := range Preferences {
		effects[i] = Effect{p.Name, p.Default, FromSystem}
		for _, level := range levels {
			if value, ok := level.choices[p.Name]; ok && err == nil {
				effects[i].From = level.name
				err = json.Unmarshal(value, &effects[i].Value)
			}
		}
	}
	return effects, err
}
