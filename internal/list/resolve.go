package list

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/database"
	"pepsi/internal/mail/address"
)

// A Kind is what one of a list's addresses is for.
type Kind string

// The kinds of address. All but the first are the suffix that follows the list's name and a dash.
const (
	Posting Kind = "posting"
	Bounces Kind = "bounces"
	Owner   Kind = "owner"
	Request Kind = "request"
	Join    Kind = "join"
	Leave   Kind = "leave"
	Confirm Kind = "confirm"
)

var suffixes = map[string]Kind{
	"bounces": Bounces, "owner": Owner, "request": Request, "confirm": Confirm,
	"join": Join, "subscribe": Join, "leave": Leave, "unsubscribe": Leave,
}

// PostingAddress returns the address that takes the list's posts.
func (l *List) PostingAddress() string { return l.Name + "@" + l.Host }

// Address returns the list's address of that kind.
func (l *List) Address(kind Kind) string {
	if kind == Posting {
		return l.PostingAddress()
	}
	return l.Name + "-" + string(kind) + "@" + l.Host
}

// A Target is the list that an address belongs to, and what it is for. It is zero for any other address.
type Target struct {
	ListID string
	Kind   Kind
}

// Resolve returns a target for each address, in at most one query.
func Resolve(ctx context.Context, q database.Querier, addresses []string) ([]Target, error) {
	targets := make([]Target, len(addresses))
	possible := make([][]candidate, len(addresses))
	var ids []string
	for i, addr := range addresses {
		possible[i] = candidates(addr)
		for _, c := range possible[i] {
			ids = append(ids, c.ListID)
		}
	}
	if ids == nil {
		return targets, nil
	}

	var id, host string
	hosts := map[string]string{}
	rows, _ := q.Query(ctx, `SELECT id, host FROM pepsi.list WHERE id = ANY($1)`, ids)
	if _, err := pgx.ForEachRow(rows, []any{&id, &host}, func() error { hosts[id] = host; return nil }); err != nil {
		return nil, err
	}
	for i := range targets {
		for _, c := range possible[i] {
			if hosts[c.ListID] == c.host {
				targets[i] = c.Target
				break
			}
		}
	}
	return targets, nil
}

// A candidate is what an address means if there is such a list. The id alone does not say where the host begins.
type candidate struct {
	Target
	host string
}

// candidates puts a list that has the whole name first. What follows a "+" plays no part.
func candidates(addr string) []candidate {
	local, host := address.Split(address.Canonical(addr))
	name, _, _ := strings.Cut(address.Unquote(local), "+")
	if !validName.MatchString(name) || !validName.MatchString(host) {
		return nil
	}
	found := []candidate{{Target{name + "." + host, Posting}, host}}
	if base, kind, ok := cutSuffix(name); ok {
		found = append(found, candidate{Target{base + "." + host, kind}, host})
	}
	return found
}

func cutSuffix(name string) (base string, kind Kind, ok bool) {
	dash := strings.LastIndexByte(name, '-')
	if dash <= 0 {
		return "", "", false
	}
	kind, ok = suffixes[name[dash+1:]]
	return name[:dash], kind, ok
}

// rivals returns the names of the lists that would share an address with one of this name.
func rivals(name string) []string {
	names := []string{name}
	for suffix := range suffixes {
		names = append(names, name+"-"+suffix)
	}
	if base, _, ok := cutSuffix(name); ok {
		names = append(names, base)
	}
	return names
}
