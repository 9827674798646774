package chain

import (
	"slices"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
)

// The rules about who may post.

var emergency = newRule("emergency", func(p *posting.Post) result {
	if p.List.Emergency {
		return hit("The list is under emergency moderation")
	}
	return miss("emergency is off")
})

var memberModeration = newRule("member-moderation", func(p *posting.Post) result {
	if p.Member == nil {
		return miss("No sender is a member")
	}
	const reason = "Posts from this member are moderated"
	if own := p.Member.ModerationAction; own != "" {
		return moderate(own, "The member's moderation_action", reason).concerning(p.Member.Address)
	}
	return moderate(p.List.DefaultMemberAction, "default_member_action", reason).concerning(p.Member.Address)
})

// Mailman's clients look for these very words.
const notMember = "The message is not from a list member"

var nonmemberModeration = rule{name: "nonmember-moderation", check: func(p *posting.Post, v *Verdict) result {
	for _, sender := range p.Senders {
		_, isMember := p.Membership(sender, list.RoleMember)
		if _, isNoted := p.Membership(sender, list.RoleNonmember); !isMember && !isNoted {
			v.Strangers = append(v.Strangers, sender)
		}
	}
	if p.Member != nil {
		return miss("%s is a member", p.Member.Address)
	}
	for _, sender := range p.Senders {
		if found, decided := nonmemberAction(p, sender); decided {
			return found.concerning(sender)
		}
	}
	return moderate(p.List.DefaultNonmemberAction, "default_nonmember_action", notMember)
}}

func nonmemberAction(p *posting.Post, sender string) (found result, decided bool) {
	l := p.List
	if nonmember, _ := p.Membership(sender, list.RoleNonmember); nonmember.ModerationAction != "" {
		return moderate(nonmember.ModerationAction, "The nonmember's moderation_action", notMember), true
	}
	if l.AcceptTheseNonmembers.Match(sender) || slices.Contains(p.Vouched, sender) {
		return miss("%s is in accept_these_nonmembers", sender), true // like a member: the remaining rules still run
	}
	for _, these := range []struct {
		addresses list.AddressPatterns
		action    list.Action
	}{{l.HoldTheseNonmembers, list.Hold}, {l.RejectTheseNonmembers, list.Reject}, {l.DiscardTheseNonmembers, list.Discard}} {
		if these.addresses.Match(sender) {
			return result{hit: true, reason: "The sender is in the list's " + string(these.action) + "_these_nonmembers", action: these.action}, true
		}
	}
	return result{}, false
}

func moderate(action list.Action, source, reason string) result {
	switch action {
	case list.Defer:
		return miss("%s is defer", source)
	case list.Accept:
		reason = source + " is accept"
	}
	return result{hit: true, reason: reason, action: action}
}
