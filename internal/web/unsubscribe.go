package web

import (
	"errors"

	"pepsi/internal/list"
	"pepsi/internal/list/oneclick"
	"pepsi/internal/list/subscribe"
)

// One note serves for the first POST and each repeat, which no longer knows the list.
var unsubscribed = note{"Unsubscribed", "The address to which this link was sent gets no more of that list's mail."}

func showUnsubscribe(v *visit) error {
	l, m, err := oneclick.Find(v.ctx, v.reader, v.r.PathValue("token"))
	if errors.Is(err, list.ErrNoMember) {
		return v.render("note", unsubscribed)
	} else if err != nil {
		return err
	}
	return v.render("question", question{"Leave " + l.DisplayName, m.Address + " will get no more mail from " + l.PostingAddress() + ".", "Unsubscribe", byMailProgram})
}

// unsubscribe answers with a page, since RFC 8058 allows no redirect.
func unsubscribe(v *visit) error {
	l, m, err := oneclick.Find(v.ctx, v.reader, v.r.PathValue("token"))
	var waits bool
	if err == nil {
		waits, err = v.leaveList(l, m)
	}
	switch {
	case waits:
		return v.render("note", note{"Request sent", leavingWaits(l)})
	case err == nil, errors.Is(err, list.ErrNoMember):
		return v.render("note", unsubscribed)
	}
	return err
}

// leaveList is for someone who has shown that they are the member. It reports whether a moderator has yet to agree.
func (v *visit) leaveList(l *list.List, m list.Member) (waits bool, err error) {
	err = v.atDesk(l, func(desk subscribe.Desk) error {
		request, err := desk.Leave(v.ctx, m.Address, subscribe.Terms{Confirmed: true})
		waits = request.Owner != ""
		return err
	})
	if errors.Is(err, subscribe.ErrPending) {
		return true, nil
	}
	return waits && err == nil, err
}

func leavingWaits(l *list.List) string {
	return "Your request to leave " + l.PostingAddress() + " now waits for a moderator."
}
