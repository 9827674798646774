package chain

import (
	"cmp"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
)

var memberModeration = rule{name: "member-moderation", check: func(p *posting.Post, _ *Verdict) *hit {
	member, ok := p.PostingMember()
	if !ok {
		return nil
	}
	return moderate(cmp.Or(member.ModerationAction, p.List.DefaultMemberAction), member.Address, "posts from this member are moderated")
}}

var nonmemberModeration = rule{name: "nonmember-moderation", check: func(p *posting.Post, v *Verdict) *hit {
	for _, sender := range p.Senders {
		_, isMember := p.Membership(sender, list.RoleMember)
		if _, isNoted := p.Membership(sender, list.RoleNonmember); !isMember && !isNoted {
			v.Strangers = append(v.Strangers, sender)
		}
	}
	if _, ok := p.PostingMember(); ok {
		return nil
	}
	const notMember = "the sender is not a member of the list"
	for _, sender := range p.Senders {
		if nonmember, _ := p.Membership(sender, list.RoleNonmember); nonmember.ModerationAction != "" {
			return moderate(nonmember.ModerationAction, sender, notMember)
		}
		for _, these := range []struct {
			addresses list.AddressPatterns
			action    list.Action
		}{
			{p.List.AcceptTheseNonmembers, list.Defer}, // like a member: the remaining rules still run
			{p.List.HoldTheseNonmembers, list.Hold},
			{p.List.RejectTheseNonmembers, list.Reject},
			{p.List.DiscardTheseNonmembers, list.Discard},
		} {
			if these.addresses.Match(sender) {
				return moderate(these.action, sender, "the sender is in the list's "+string(these.action)+"_these_nonmembers")
			}
		}
	}
	return moderate(p.List.DefaultNonmemberAction, p.Sender(), notMember)
}}

func moderate(action list.Action, sender, reason string) *hit {
	if action == list.Defer {
		return nil
	}
	return &hit{reason: reason, sender: sender, action: action}
}
