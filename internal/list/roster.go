package list

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/config"
	"pepsi/internal/database"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/message"
)

// memberSettings are what can be set for one membership. Each name is a column of pepsi.member.
var memberSettings = map[string]func(string) (*string, error){
	"delivery_mode":        nullable(choice(Regular, PlaintextDigests, MIMEDigests, SummaryDigests)),
	"delivery_status":      nullable(choice(Enabled, ByUser, ByBounces, ByModerator, Unknown)),
	"moderation_action":    nullable(action),
	"preferred_language":   nullable(language),
	"receive_own_postings": nullable(boolean),
}

// nullable reads no text as no value, which leaves the setting to the list or the system.
func nullable[T any](s syntax[T]) func(string) (*string, error) {
	return func(text string) (*string, error) {
		if text == "" {
			return nil, nil
		}
		value, err := s.parse(text)
		return new(format(value)), err
	}
}

// MemberSettings are new values for some of a membership's settings. The zero value sets none.
type MemberSettings struct{ columns map[string]*string }

// ParseMemberSettings checks changes to a membership, and names every fault.
func ParseMemberSettings(changes []Change) (MemberSettings, error) {
	names := slices.Sorted(maps.Keys(memberSettings))
	columns := map[string]*string{}
	err := eachChange(changes, names, func(i int, text string) (err error) {
		columns[names[i]], err = memberSettings[names[i]](text)
		return err
	})
	return MemberSettings{columns}, err
}

// ParseRole reads the name of a role.
func ParseRole(text string) (string, error) { return config.OneOf(Roles...)(text) }

// SetMember changes one membership.
func SetMember(ctx context.Context, q database.Querier, l *List, role, addr string, settings MemberSettings) error {
	tag, err := q.Exec(ctx, `
		UPDATE pepsi.member m SET (delivery_mode, delivery_status, moderation_action, preferred_language, receive_own_postings) = (
			SELECT delivery_mode, delivery_status, moderation_action, preferred_language, receive_own_postings
			FROM jsonb_populate_record(m, coalesce($4::jsonb, '{}'))
		)
		WHERE list_key = $1 AND role = $2 AND email = $3`, l.Key, role, storable(address.Canonical(addr)), settings.columns)
	if err == nil && tag.RowsAffected() == 0 {
		return fmt.Errorf("%#q is not among the %ss of %s", addr, role, l.PostingAddress())
	}
	return err
}

// CheckMember reports why someone cannot have a role on the list, if they cannot.
func (l *List) CheckMember(person message.Mailbox) error {
	if err := address.Check(person.Address); err != nil {
		return fmt.Errorf("%#q is not an address: %w", person.Address, err)
	}
	if slices.ContainsFunc(candidates(person.Address), func(c candidate) bool { return c.ListID == l.ID && c.host == l.Host }) {
		return fmt.Errorf("%s is one of the list's own addresses, and mail to it would loop", person.Address)
	}
	if _, err := parseLine(person.Name); err != nil {
		return fmt.Errorf("the name of %s will not do: %w", person.Address, err)
	}
	return nil
}

// An Enrolment gives people a role.
type Enrolment struct {
	Role     string
	People   []message.Mailbox
	Settings MemberSettings        // for those who do not have the role yet
	Progress func(done, total int) // may be nil
}

// A Tally counts the addresses in a change of members, each once.
type Tally struct{ Added, Removed, Unchanged int }

// enrolmentBatch bounds the size of a statement, and the time between reports of progress.
const enrolmentBatch = 5000

// AddMembers carries out an enrolment. A name that it gives replaces the one
// that the site has for that address. It sends no mail.
func AddMembers(ctx context.Context, tx pgx.Tx, l *List, e Enrolment) (Tally, error) {
	people, err := l.index(e.People)
	if err != nil {
		return Tally{}, err
	}
	if err := lockRoster(ctx, tx, l); err != nil {
		return Tally{}, err
	}
	var tally Tally
	// In order, so that enrolments on two lists cannot deadlock over their addresses.
	for emails := range slices.Chunk(slices.Sorted(maps.Keys(people)), enrolmentBatch) {
		if err := register(ctx, tx, emails, people); err != nil {
			return Tally{}, err
		}
		tag, err := tx.Exec(ctx, `
			INSERT INTO pepsi.member (list_key, role, email, delivery_mode, delivery_status, moderation_action, preferred_language, receive_own_postings)
			SELECT $1, $2, e.email, delivery_mode, delivery_status,
				coalesce(moderation_action, CASE WHEN $2 IN ('owner', 'moderator') THEN 'accept' END),
				preferred_language, receive_own_postings
			FROM unnest($3::text[]) e (email), jsonb_populate_record(NULL::pepsi.member, $4)
			ON CONFLICT DO NOTHING`, l.Key, e.Role, emails, e.Settings.columns)
		if err != nil {
			return Tally{}, err
		}
		tally.Added += int(tag.RowsAffected())
		tally.Unchanged += len(emails) - int(tag.RowsAffected())
		if e.Progress != nil {
			e.Progress(tally.Added+tally.Unchanged, len(people))
		}
	}
	return tally, nil
}

// index checks people, and keys them by canonical address. Of duplicates, the first spelling and the first name count.
func (l *List) index(people []message.Mailbox) (map[string]message.Mailbox, error) {
	var faults []error
	index := make(map[string]message.Mailbox, len(people))
	for _, person := range people {
		if err := l.CheckMember(person); err != nil {
			faults = append(faults, err)
		}
		email := address.Canonical(person.Address)
		first, seen := index[email]
		if !seen {
			first = person
		} else if strings.TrimSpace(first.Name) == "" {
			first.Name = person.Name
		}
		index[email] = first
	}
	return index, errors.Join(faults...)
}

// register stores addresses. One that is in use keeps its spelling, since mail goes to that.
func register(ctx context.Context, tx pgx.Tx, emails []string, people map[string]message.Mailbox) error {
	spellings, names := make([]string, len(emails)), make([]string, len(emails))
	for i, email := range emails {
		spellings[i], names[i] = people[email].Address, people[email].Name
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO pepsi.address AS a (email, original_email, display_name)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[])
		ON CONFLICT (email) DO UPDATE SET
			display_name = coalesce(nullif(excluded.display_name, ''), a.display_name),
			original_email = coalesce(
				(SELECT a.original_email FROM pepsi.member WHERE email = a.email AND role <> 'nonmember' LIMIT 1),
				excluded.original_email)
		WHERE excluded.original_email <> a.original_email OR excluded.display_name NOT IN ('', a.display_name)`,
		emails, spellings, names)
	return err
}

// lockRoster makes changes to one list's members take turns, and keeps the list from being deleted. Posts go on.
func lockRoster(ctx context.Context, tx pgx.Tx, l *List) error {
	return changeOne(ctx, tx, `
		SELECT pg_advisory_xact_lock(hashtext('pepsi.member'), hashint8(key))
		FROM pepsi.list WHERE key = $1 FOR KEY SHARE`, l.Key)
}

// RemoveMembers takes a role from addresses. It also returns those that did not have it.
func RemoveMembers(ctx context.Context, q database.Querier, l *List, role string, addresses []string) (tally Tally, absent []string, err error) {
	emails := canonical(addresses)
	rows, _ := q.Query(ctx, `
		WITH removed AS (
			DELETE FROM pepsi.member WHERE list_key = $1 AND role = $2 AND email = ANY($3) RETURNING email
		)
		SELECT unnest($3::text[]) EXCEPT SELECT email FROM removed ORDER BY 1`, l.Key, role, emails)
	if absent, err = pgx.CollectRows(rows, pgx.RowTo[string]); err != nil {
		return Tally{}, nil, err
	}
	return Tally{Removed: len(emails) - len(absent), Unchanged: len(absent)}, absent, nil
}

// SyncMembers is [AddMembers], and also takes the role from everyone else.
func SyncMembers(ctx context.Context, tx pgx.Tx, l *List, e Enrolment) (Tally, error) {
	tally, err := AddMembers(ctx, tx, l, e)
	if err != nil {
		return Tally{}, err
	}
	wanted := make([]string, len(e.People))
	for i, person := range e.People {
		wanted[i] = address.Canonical(person.Address)
	}
	// EXCEPT sorts or hashes. An anti-join could be a nested loop, as the statistics know nothing of the new rows.
	tag, err := tx.Exec(ctx, `
		DELETE FROM pepsi.member WHERE id = ANY(ARRAY(
			SELECT (SELECT id FROM pepsi.member WHERE list_key = $1 AND role = $2 AND email = unwanted.email)
			FROM (SELECT email FROM pepsi.member WHERE list_key = $1 AND role = $2 EXCEPT SELECT unnest($3::text[])) unwanted
		))`, l.Key, e.Role, wanted)
	tally.Removed = int(tag.RowsAffected())
	return tally, err
}
