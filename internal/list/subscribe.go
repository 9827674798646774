package list

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"pepsi/internal/database"
	"pepsi/internal/mail/message"
)

var (
	// ErrHasRole says that an address has that role on the list already.
	ErrHasRole = refusef("the address has that role already")
	// ErrOwnAddress says that an address is one of the list's.
	ErrOwnAddress = refusef("one of the list's own addresses, and mail to it would loop")
	// ErrFollowsUser says that a membership goes to whichever address its user prefers.
	ErrFollowsUser = refusef("the membership follows its user's preferred address")

	// ErrNeedsConfirmation says that the list's policy asks for the subscriber's own consent.
	ErrNeedsConfirmation = refusef("the subscriber has to confirm")
	// ErrNeedsApproval says that the list's policy asks for a moderator's consent.
	ErrNeedsApproval = refusef("a moderator has to approve")
)

// Consent is what the caller vouches for, so that nobody has to be asked.
type Consent struct {
	Verified  bool // the subscriber reads the address's mail
	Confirmed bool // and wants this
	Approved  bool // a moderator agrees
}

func (p Policy) check(c Consent) error {
	switch {
	case !c.Confirmed && (p == PolicyConfirm || p == PolicyConfirmThenModerate):
		return ErrNeedsConfirmation
	case !c.Approved && (p == PolicyModerate || p == PolicyConfirmThenModerate):
		return ErrNeedsApproval
	}
	return nil
}

// A Subscription asks for a role, for an address or for a user.
type Subscription struct {
	Person   message.Mailbox
	User     *User // in place of Person
	Role     string
	Settings MemberSettings
	Consent  Consent // only the role member needs any
}

// Subscribe gives one person a role, if the bans and the list's policy allow it, and
// makes their address and user if need be. After an error the transaction must be rolled back.
func Subscribe(ctx context.Context, tx pgx.Tx, l *List, s Subscription) (Membership, error) {
	if err := lockRoster(ctx, tx, l); err != nil {
		return Membership{}, err
	}
	a, err := s.address(ctx, tx)
	if err != nil {
		return Membership{}, err
	}
	if err := l.welcomes(ctx, tx, a); err != nil {
		return Membership{}, err
	}
	switch added, err := insertMembers(ctx, tx, l, s.Role, []string{a.Email}, s.User != nil, s.Settings); {
	case err != nil:
		return Membership{}, err
	case added == 0:
		return Membership{}, ErrHasRole
	}
	if err = s.checkConsent(l, a); err == nil && s.Consent.Verified {
		err = SetVerified(ctx, tx, a.Email, true)
	}
	if err != nil {
		return Membership{}, err
	}
	return MemberSearch{List: l, Role: s.Role, Address: a.Email}.Get(ctx, tx)
}

func (s Subscription) address(ctx context.Context, tx pgx.Tx) (Address, error) {
	if s.User != nil {
		return PreferredAddress(ctx, tx, *s.User)
	}
	if _, err := EnsureUser(ctx, tx, s.Person); err != nil {
		return Address{}, err
	}
	return GetAddress(ctx, tx, s.Person.Address)
}

// welcomes says why an address can have no role on the list, if it cannot.
func (l *List) welcomes(ctx context.Context, q database.Querier, a Address) error {
	bans, err := BansOn(ctx, q, l, []string{a.Email})
	if bans.Match(a.Email) {
		return ErrBanned
	}
	return cmp.Or(err, l.CheckMember(message.Mailbox{Address: a.Original}))
}

// checkConsent says whose consent is lacking, if anyone's is.
func (s Subscription) checkConsent(l *List, a Address) error {
	switch {
	case s.Role != RoleMember:
		return nil
	case a.VerifiedAt == nil && !s.Consent.Verified:
		return ErrUnverified
	}
	return l.SubscriptionPolicy.check(s.Consent)
}

// Unsubscribe ends a membership of the list, if its policy allows that.
func Unsubscribe(ctx context.Context, q database.Querier, l *List, m Membership, c Consent) error {
	if err := l.UnsubscriptionPolicy.check(c); err != nil && m.Role == RoleMember {
		return err
	}
	_, err := q.Exec(ctx, `DELETE FROM pepsi.member WHERE id = $1`, m.ID)
	return err
}
