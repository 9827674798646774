package list

import "time"

// Settings are the attributes that a list's owner can change. [Attributes] says what each one does.
type Settings struct {
	DisplayName       string
	Description       string
	Info              string
	SubjectPrefix     string
	PreferredLanguage string

	DefaultMemberAction    Action
	DefaultNonmemberAction Action
	AcceptTheseNonmembers  AddressPatterns
	HoldTheseNonmembers    AddressPatterns
	RejectTheseNonmembers  AddressPatterns
	DiscardTheseNonmembers AddressPatterns
	MaxMessageSize         int // in KiB

	IncludeRFC2369Headers bool
	AllowListPosts        bool
	AnonymousList         bool
	ReplyGoesToList       ReplyPolicy
	ReplyToAddress        string
	FirstStripReplyTo     bool
}

// An Action is what moderation does with a post.
type Action string

// The actions. Accept skips the remaining rules, and Defer leaves the post to them.
const (
	Accept  Action = "accept"
	Hold    Action = "hold"
	Reject  Action = "reject"
	Discard Action = "discard"
	Defer   Action = "defer"
)

// A ReplyPolicy is what a list adds to Reply-To.
type ReplyPolicy string

// The reply policies.
const (
	NoMunging          ReplyPolicy = "no_munging"
	PointToList        ReplyPolicy = "point_to_list"
	ExplicitHeader     ReplyPolicy = "explicit_header"
	ExplicitHeaderOnly ReplyPolicy = "explicit_header_only"
)

var (
	action      = choice(Accept, Hold, Reject, Discard, Defer)
	replyPolicy = choice(NoMunging, PointToList, ExplicitHeader, ExplicitHeaderOnly)
	kibibytes   = syntax[int]{"KiB", parseKibibytes}
)

// Attributes is every attribute of a list. The names and the defaults are Mailman's.
var Attributes = []Attribute{
	fact("list_id", "the name in List-Id", func(l *List) string { return l.ID }),
	fact("list_name", "the posting address up to the @", func(l *List) string { return l.Name }),
	fact("mail_host", "the list's domain", func(l *List) string { return l.Host }),
	fact("fqdn_listname", "the same as posting_address", (*List).PostingAddress),
	fact("posting_address", "takes posts", (*List).PostingAddress),
	fact("bounces_address", "takes bounces", addressFor(Bounces)),
	fact("owner_address", "takes mail for the owners", addressFor(Owner)),
	fact("request_address", "takes commands", addressFor(Request)),
	fact("join_address", "takes requests to subscribe", addressFor(Join)),
	fact("leave_address", "takes requests to unsubscribe", addressFor(Leave)),
	fact("created_at", "when the list was made", func(l *List) *time.Time { return moment(l.CreatedAt) }),
	fact("last_post_at", "when a post was last accepted", func(l *List) *time.Time { return moment(l.LastPostAt) }),
	fact("post_id", "the number of the next post", func(l *List) int { return l.PostID }),

	setting("display_name", line, "", "the name that people see; at first list_name, capitalised",
		func(s *Settings) *string { return &s.DisplayName }),
	setting("description", line, "", "what the list is for, as shown in List-Id",
		func(s *Settings) *string { return &s.Description }),
	setting("info", paragraphs, "", "a longer description",
		func(s *Settings) *string { return &s.Info }),
	setting("subject_prefix", line, "", "put before each subject, with post_id for %d; at first [display_name] and a space",
		func(s *Settings) *string { return &s.SubjectPrefix }),
	setting("preferred_language", language, "en", "the language of members who have chosen none",
		func(s *Settings) *string { return &s.PreferredLanguage }),

	setting("default_member_action", action, Defer, "for a post from a member with no moderation_action",
		func(s *Settings) *Action { return &s.DefaultMemberAction }),
	setting("default_nonmember_action", action, Hold, "for a post from anyone else, when nothing names the sender",
		func(s *Settings) *Action { return &s.DefaultNonmemberAction }),
	setting("accept_these_nonmembers", patterns, nil, "nonmembers who may post",
		func(s *Settings) *AddressPatterns { return &s.AcceptTheseNonmembers }),
	setting("hold_these_nonmembers", patterns, nil, "nonmembers whose posts are held",
		func(s *Settings) *AddressPatterns { return &s.HoldTheseNonmembers }),
	setting("reject_these_nonmembers", patterns, nil, "nonmembers whose posts are returned",
		func(s *Settings) *AddressPatterns { return &s.RejectTheseNonmembers }),
	setting("discard_these_nonmembers", patterns, nil, "nonmembers whose posts are dropped",
		func(s *Settings) *AddressPatterns { return &s.DiscardTheseNonmembers }),
	setting("max_message_size", kibibytes, 40, "a larger post is held; 0 is no limit",
		func(s *Settings) *int { return &s.MaxMessageSize }),

	setting("include_rfc2369_headers", boolean, true, "write List-Id and the other List- headers",
		func(s *Settings) *bool { return &s.IncludeRFC2369Headers }),
	setting("allow_list_posts", boolean, true, "offer the posting address in List-Post",
		func(s *Settings) *bool { return &s.AllowListPosts }),
	setting("anonymous_list", boolean, false, "remove the headers that name the author",
		func(s *Settings) *bool { return &s.AnonymousList }),
	setting("reply_goes_to_list", replyPolicy, NoMunging, "what is added to Reply-To",
		func(s *Settings) *ReplyPolicy { return &s.ReplyGoesToList }),
	setting("reply_to_address", optionalAddress, "", "what explicit_header adds to Reply-To",
		func(s *Settings) *string { return &s.ReplyToAddress }),
	setting("first_strip_reply_to", boolean, false, "drop the author's own Reply-To",
		func(s *Settings) *bool { return &s.FirstStripReplyTo }),
}

func addressFor(kind Kind) func(*List) string {
	return func(l *List) string { return l.Address(kind) }
}

// moment returns a time as it is shown: in UTC, and nil for never.
func moment(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC())
}
