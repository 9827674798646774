package chain

import (
	"slices"
	"strings"
	"testing"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
	"pepsi/internal/mail/message"
)

var known = []list.Member{
	{Address: "ann@example.net", Role: list.RoleMember},
	{Address: "held@example.net", Role: list.RoleMember, ModerationAction: list.Hold},
	{Address: "trusted@example.net", Role: list.RoleMember, ModerationAction: list.Accept},
	{Address: "owner@example.net", Role: list.RoleOwner, ModerationAction: list.Accept},
	{Address: "pest@friends.test", Role: list.RoleNonmember, ModerationAction: list.Discard},
}

func run(t *testing.T, envelope, header string, size int) Verdict {
	l := &list.List{Name: "dev", Host: "lists.example.org", Settings: list.DefaultSettings()}
	l.MaxMessageSize = 1
	l.AcceptTheseNonmembers = list.AddressPatterns{`^.*@friends\.test$`}
	l.RejectTheseNonmembers = list.AddressPatterns{"foe@example.com", "two@friends.test"}
	raw := message.Normalize([]byte(header))
	p, err := posting.Arrive(posting.Site{MaxHops: 5}, l, envelope, raw, make([]byte, max(0, size-len(raw)-2)))
	if err != nil {
		t.Fatal(err)
	}
	for _, sender := range p.Senders {
		p.Memberships = append(p.Memberships, slices.DeleteFunc(slices.Clone(known), func(m list.Member) bool { return m.Address != sender })...)
	}
	return Run(p)
}

func TestVerdicts(t *testing.T) {
	const ann = "From: Ann <ANN@example.net>\n"
	for _, c := range []struct {
		envelope, header string
		size             int
		want             string // the terminal and the hits
	}{
		{"", ann, 1024, "accept"},
		{"", ann, 1025, "hold max-size"},
		{"", "From: nobody\nReply-To: root@localhost", 0, "discard no-senders"},
		{"ann@example.net", "Subject: no From", 0, "accept"},
		{"", "From: zed@example.com\nReply-To: ann@example.net", 0, "accept"},
		{"", "From: =?utf-8?q?ann=40example.net=2C?= <zed@example.com>", 0, "hold nonmember-moderation"},

		{"", ann + "List-Post: <mailto:Dev@lists.example.org?subject=x> (posts)", 0, "discard loop"},
		{"", ann + "List-Post: NO\nList-Post: dev@lists.example.org", 0, "discard loop"},
		{"", ann + "List-Post: <mailto:other-dev@lists.example.org>", 0, "accept"},
		{"", ann + "X-Pepsi-List-Hops: 4", 0, "accept"},
		{"", ann + "X-Pepsi-List-Hops: 5\nX-Pepsi-List-Hops: -1", 0, "discard loop"},
		{"", ann + "X-Pepsi-List-Hops: 99999999999999999999", 0, "discard loop"},

		{"", "From: held@example.net\nSender: ann@example.net", 0, "hold member-moderation"},
		{"", "From: trusted@example.net", 2000, "accept member-moderation"},
		{"", "From: owner@example.net", 0, "hold nonmember-moderation"},
		{"", "From: one@friends.test", 0, "accept"},
		{"", "From: two@friends.test", 2000, "hold max-size"},
		{"", "From: pest@friends.test", 0, "discard nonmember-moderation"},
		{"FOE@example.com", "From: zed@example.com", 0, "reject nonmember-moderation"},
	} {
		v := run(t, c.envelope, c.header, c.size)
		if got := strings.Join(append([]string{string(v.Terminal)}, v.Hits...), " "); got != c.want || len(v.Reasons) != len(v.Hits) {
			t.Errorf("%q, %q: got %s for %q, want %s", c.envelope, c.header, got, v.Reasons, c.want)
		}
	}
}

func TestWhatIsRecorded(t *testing.T) {
	v := run(t, "new@example.com", "From: ann@example.net\nSender: pest@friends.test", 2000)
	var h message.Header
	v.Stamp(&h)
	if h.Get("X-Pepsi-List-Rule-Hits") != "max-size" || h.Get("X-Pepsi-List-Rule-Misses") != "no-senders; loop; member-moderation; nonmember-moderation" {
		t.Errorf("got %s", h.Bytes())
	}
	if !slices.Equal(v.Strangers, []string{"new@example.com"}) {
		t.Errorf("the strangers are %v", v.Strangers)
	}
}
