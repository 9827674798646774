package rest

import (
	"fmt"
	"net/http"

	"pepsi/internal/list"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/message"
)

var (
	errSubscribed = problem{http.StatusConflict, "Member already subscribed"}
	errBanned     = problem{http.StatusBadRequest, "Membership is banned"}

	// waits refuses what could go ahead only after somebody has been asked.
	waits = wording{
		list.ErrUnverified:        badRequestf("The address is not verified, and Pepsi cannot ask its owner: pass pre_verified=true"),
		list.ErrNeedsConfirmation: badRequestf("The list wants the subscriber to confirm, and Pepsi cannot ask them: pass pre_confirmed=true"),
		list.ErrNeedsApproval:     badRequestf("The list wants a moderator to approve, and Pepsi cannot ask one: pass pre_approved=true"),
	}
)

// A subscriber is an address or a user.
type subscriber struct {
	address string
	user    *list.UUID
}

func (r *request) parseSubscriber(text string) (subscriber, error) {
	if id, err := r.parseID(text); err == nil {
		return subscriber{user: &id}, nil
	}
	if err := address.Check(text); err != nil {
		return subscriber{}, fmt.Errorf("%#q is neither a user's id nor an address: %w", text, err)
	}
	return subscriber{address: text}, nil
}

func subscribe(r *request) (reply, error) {
	f := r.form
	listID, who := required(f, "list_id", text), required(f, "subscriber", r.parseSubscriber)
	s := list.Subscription{
		Person: message.Mailbox{Name: optional(f, "display_name", "", textOrNone), Address: who.address},
		Role:   optional(f, "role", list.RoleMember, list.ParseRole),
		Consent: list.Consent{
			Verified:  optional(f, "pre_verified", false, list.ParseBool),
			Confirmed: optional(f, "pre_confirmed", false, list.ParseBool),
			Approved:  optional(f, "pre_approved", false, list.ParseBool),
		},
	}
	changes, invitation := f.changes("delivery_mode", "delivery_status"), optional(f, "invitation", false, list.ParseBool)
	optional(f, "send_welcome_message", false, list.ParseBool) // clients always send it, though there is no welcome to send
	err := f.check()
	if err != nil {
		return reply{}, err
	}
	if s.Settings, err = list.ParseMemberSettings(changes); err != nil {
		return reply{}, err
	}
	if invitation {
		return reply{}, badRequestf("Pepsi cannot send an invitation: leave out invitation, and pass pre_verified, pre_confirmed and pre_approved")
	}
	l, err := list.Get(r.ctx, r.tx, listID)
	if err != nil {
		return reply{}, wording{list.ErrNotFound: badRequestf("No such list")}.of(err)
	}
	if who.user != nil {
		u, err := list.GetUser(r.ctx, r.tx, *who.user)
		if err != nil {
			return reply{}, wording{list.ErrNoUser: badRequestf("No such user")}.of(err)
		}
		s.User = &u
	}
	m, err := list.Subscribe(r.ctx, r.tx, l, s)
	return created(r.memberLink(m), waits.of(wording{
		list.ErrHasRole:     hasRole(l, s.Role, f.values.Get("subscriber")),
		list.ErrBanned:      errBanned,
		list.ErrNoPreferred: badRequestf("User has no preferred address"),
		list.ErrOwnAddress:  badRequestf("List posting address cannot subscribe"),
	}.of(err)))
}

func hasRole(l *list.List, role, who string) error {
	if role == list.RoleMember {
		return errSubscribed
	}
	article := "a"
	if role == list.RoleOwner {
		article = "an"
	}
	return badRequestf("%s is already %s %s of %s", who, article, role, l.PostingAddress())
}

func unsubscribe(r *request, m list.Membership) (reply, error) {
	consent := list.Consent{
		Confirmed: optional(r.form, "pre_confirmed", true, list.ParseBool),
		Approved:  optional(r.form, "pre_approved", false, list.ParseBool),
	}
	if err := r.form.check(); err != nil {
		return reply{}, err
	}
	l, err := list.Get(r.ctx, r.tx, m.ListID)
	if err != nil {
		return reply{}, err
	}
	return done(waits.of(list.Unsubscribe(r.ctx, r.tx, l, m, consent)))
}
