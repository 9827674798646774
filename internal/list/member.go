package list

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/database"
	"pepsi/internal/mail/address"
)

// The roles. An address can have several on one list, and only a member gets posts.
const (
	RoleMember    = "member"
	RoleOwner     = "owner"
	RoleModerator = "moderator"
	RoleNonmember = "nonmember" // has posted without being a member
)

// Roles is every role.
var Roles = []string{RoleMember, RoleOwner, RoleModerator, RoleNonmember}

// A DeliveryMode is the form in which a member takes posts.
type DeliveryMode string

// The delivery modes.
const (
	Regular          DeliveryMode = "regular"
	PlaintextDigests DeliveryMode = "plaintext_digests"
	MIMEDigests      DeliveryMode = "mime_digests"
	SummaryDigests   DeliveryMode = "summary_digests"
)

// A DeliveryStatus says whether a member gets mail and, if not, who stopped it.
type DeliveryStatus string

// The delivery statuses.
const (
	Enabled     DeliveryStatus = "enabled"
	ByUser      DeliveryStatus = "by_user"
	ByBounces   DeliveryStatus = "by_bounces"
	ByModerator DeliveryStatus = "by_moderator"
	Unknown     DeliveryStatus = "unknown"
)

// A Member is an address in one role on one list, with the preferences that are in effect for it.
type Member struct {
	ID                 int64          `json:"member_id"`
	Address            string         `json:"email"`          // in canonical form
	DeliverTo          string         `json:"original_email"` // as subscribed
	Name               string         `json:"display_name"`
	Role               string         `json:"role"`
	Language           string         `json:"preferred_language"`
	ModerationAction   Action         `json:"moderation_action,omitempty"` // empty if unset
	Serial             int            `json:"-"`                           // for unsubscribe links
	DeliveryMode       DeliveryMode   `json:"delivery_mode"`
	DeliveryStatus     DeliveryStatus `json:"delivery_status"`
	ReceiveOwnPostings bool           `json:"receive_own_postings"`
}

// members is every membership of the list $1, whose language is $2. It is the one place where preferences fall back.
//
// LIMIT keeps the join a look-up for each row. A plan made with a large list in
// mind would read all of the site's addresses for a small one.
const members = `(
	SELECT m.id, m.email, a.original_email, a.display_name, m.role,
		coalesce(m.preferred_language, $2) AS preferred_language,
		coalesce(m.moderation_action, '') AS moderation_action,
		m.unsubscribe_serial,
		coalesce(m.delivery_mode, 'regular') AS delivery_mode,
		coalesce(m.delivery_status, 'enabled') AS delivery_status,
		coalesce(m.receive_own_postings, true) AS receive_own_postings
	FROM pepsi.member m, LATERAL (SELECT * FROM pepsi.address WHERE email = m.email LIMIT 1) a
	WHERE m.list_key = $1
) members`

// eachMember runs a query on [members], with its own arguments from $3 on.
func eachMember(ctx context.Context, q database.Querier, l *List, visit func(Member) error, query string, args ...any) error {
	var m Member
	rows, _ := q.Query(ctx, query, append([]any{l.Key, l.PreferredLanguage}, args...)...)
	_, err := pgx.ForEachRow(rows, []any{
		&m.ID, &m.Address, &m.DeliverTo, &m.Name, &m.Role, &m.Language, (*string)(&m.ModerationAction),
		&m.Serial, (*string)(&m.DeliveryMode), (*string)(&m.DeliveryStatus), &m.ReceiveOwnPostings,
	}, func() error { return visit(m) })
	return err
}

// EachMember visits those who have a role, in the order of their addresses. The connection is busy meanwhile.
func EachMember(ctx context.Context, q database.Querier, l *List, role string, visit func(Member) error) error {
	return eachMember(ctx, q, l, visit, `SELECT * FROM `+members+` WHERE role = $3 ORDER BY email`, role)
}

// EachRecipient is [EachMember] for the members who get each post as it comes. It sees the list at one moment.
func EachRecipient(ctx context.Context, q database.Querier, l *List, visit func(Member) error) error {
	return eachMember(ctx, q, l, visit, `
		SELECT * FROM `+members+`
		WHERE role = 'member' AND delivery_mode = 'regular' AND delivery_status = 'enabled' ORDER BY email`)
}

// Memberships returns every role that the addresses have on the list, in the order of the addresses as given.
func Memberships(ctx context.Context, q database.Querier, l *List, addresses []string) (found []Member, err error) {
	// Asking for each role in turn gives either index a whole key.
	err = eachMember(ctx, q, l, func(m Member) error { found = append(found, m); return nil }, `
		SELECT found.*
		FROM unnest($3::text[]) WITH ORDINALITY e (email, n), unnest($4::text[]) WITH ORDINALITY r (role, n),
			LATERAL (SELECT * FROM `+members+` WHERE email = e.email AND role = r.role LIMIT 1) found
		ORDER BY e.n, r.n`, canonical(addresses), Roles)
	return found, err
}

// NoteNonmembers gives the role nonmember to each address that is not a member.
// It returns [ErrChanged] if the list is gone.
func NoteNonmembers(ctx context.Context, q database.Querier, l *List, addresses []string) error {
	emails := canonical(addresses)
	slices.Sort(emails) // so that two posts take their locks in the same order
	var batch pgx.Batch
	batch.Queue(`
		INSERT INTO pepsi.address (email, original_email)
		SELECT email, email FROM unnest($1::text[]) email ON CONFLICT DO NOTHING`, emails)
	batch.Queue(`
		WITH list AS (
			SELECT key FROM pepsi.list WHERE key = $1 FOR KEY SHARE
		), noted AS (
			INSERT INTO pepsi.member (list_key, role, email)
			SELECT key, 'nonmember', sender FROM list, unnest($2::text[]) sender
			WHERE (SELECT id FROM pepsi.member WHERE list_key = $1 AND role = 'member' AND email = sender) IS NULL
			ON CONFLICT DO NOTHING
		)
		SELECT count(*) = 0 FROM list`, l.Key, emails,
	).QueryRow(func(row pgx.Row) error {
		var gone bool
		if err := row.Scan(&gone); err != nil || !gone {
			return err
		}
		return ErrChanged
	})
	return q.SendBatch(ctx, &batch).Close()
}

// canonical returns the valid addresses, each once and in canonical form.
func canonical(addresses []string) []string {
	emails := make([]string, 0, len(addresses))
	seen := make(map[string]bool, len(addresses))
	for _, addr := range addresses {
		if email := address.Canonical(addr); !seen[email] && address.Check(addr) == nil {
			seen[email] = true
			emails = append(emails, email)
		}
	}
	return emails
}
