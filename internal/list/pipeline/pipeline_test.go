package pipeline

import (
	"strings"
	"testing"

	"pepsi/internal/list"
	"pepsi/internal/list/posting"
	"pepsi/internal/mail/message"
)

func cook(t *testing.T, header string, change func(*list.Settings)) *message.Header {
	l := &list.List{ID: "ant.example.com", Name: "ant", Host: "example.com", PostID: 7, Settings: list.DefaultSettings()}
	change(&l.Settings)
	p, err := posting.Arrive(posting.Site{Version: "1.2"}, l, "bounce@author.test", message.Normalize([]byte(header)), []byte("body\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	Run(p)
	return message.ParseHeader(p.Header.Bytes())
}

func TestAPlainListsHeaders(t *testing.T) {
	h := cook(t, `from:  "Ann"  <ann@author.test>
Reply-To: (spelled oddly) ann@author.test
Message-ID: <12345@example.com>
Message-ID-Hash: forged
x-pepsi-list-rule-hits: forged
X-Pepsi-List-Hops: 2
approved: secret
X-Approve: secret
Urgent: secret
Disposition-Notification-To: ann@author.test
List-Unsubscribe-Post: List-Unsubscribe=One-Click
List-Id: <other.example.net>
`, func(s *list.Settings) { s.Description = "Ants, mostly" })
	want := `from:  "Ann"  <ann@author.test>
Reply-To: (spelled oddly) ann@author.test
Message-ID: <12345@example.com>
Message-ID-Hash: JWWW445HLO575T2GGK652H6YLXDTDTXD
X-Pepsi-List-Hops: 3
X-Message-ID-Hash: JWWW445HLO575T2GGK652H6YLXDTDTXD
X-Pepsi-List-MailFrom: bounce@author.test
X-Pepsi-List-Version: 1.2
Precedence: list
List-Id: "Ants, mostly" <ant.example.com>
List-Help: <mailto:ant-request@example.com?subject=help>
List-Owner: <mailto:ant-owner@example.com>
List-Post: <mailto:ant@example.com>
List-Subscribe: <mailto:ant-join@example.com>
List-Unsubscribe: <mailto:ant-leave@example.com>
`
	if got := strings.ReplaceAll(string(h.Bytes()), "\r", ""); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSettingsThatChangeAHeader(t *testing.T) {
	const own = "Reply-To: ann@author.test, ANT@example.com\nPrecedence: bulk\n"
	for _, c := range []struct {
		change     func(*list.Settings)
		name, want string
	}{
		{func(*list.Settings) {}, "Precedence", "bulk"},
		{func(s *list.Settings) { s.FirstStripReplyTo = true }, "Reply-To", ""},
		{func(s *list.Settings) { s.ReplyGoesToList = list.PointToList }, "Reply-To", "ann@author.test, ANT@example.com"},
		{func(s *list.Settings) {
			s.ReplyGoesToList, s.FirstStripReplyTo, s.Description = list.PointToList, true, "Fourmis à gogo"
		}, "Reply-To", "Fourmis à gogo <ant@example.com>"},
		{func(s *list.Settings) { s.ReplyGoesToList, s.ReplyToAddress = list.ExplicitHeader, "desk@example.com" }, "Reply-To", "desk@example.com, ann@author.test, ANT@example.com"},
		{func(s *list.Settings) { s.ReplyGoesToList, s.FirstStripReplyTo = list.ExplicitHeaderOnly, true }, "Reply-To", ""},
		{func(s *list.Settings) { s.AllowListPosts = false }, "List-Post", "NO"},
		{func(s *list.Settings) { s.IncludeRFC2369Headers = false }, "List-Id", ""},
		{func(s *list.Settings) { s.Description = "Fourmis à gogo" }, "List-Id", "Fourmis à gogo <ant.example.com>"},
	} {
		if h := cook(t, own, c.change); h.Text(c.name) != c.want || h.Has(c.name) != (c.want != "") {
			t.Errorf("%s: got %q, want %q", c.name, h.Text(c.name), c.want)
		}
	}
}

func TestAnAnonymousListNamesNoAuthor(t *testing.T) {
	h := cook(t, `Received: from pc.author.test
DKIM-Signature: d=author.test
Authentication-Results: gate; dkim=pass header.d=author.test
From: ann@author.test
Sender: desk@author.test
Reply-To: ann@author.test
Cc: Ann <ANN@author.test>, bob@example.net
Message-ID: <1@author.test>
X-Originating-IP: author.test
X-Spam-Score: 1
`, func(s *list.Settings) { s.AnonymousList = true })
	if text := string(h.Bytes()); strings.Contains(text, "author") || h.Get("From") != "ant@example.com" || h.Get("Reply-To") != "ant@example.com" ||
		h.Get("Cc") != "bob@example.net" || !h.Has("X-Spam-Score") || !h.Has("Message-ID-Hash") {
		t.Error(text)
	}
}

func TestSubjectPrefix(t *testing.T) {
	for _, c := range []struct{ prefix, subject, want string }{
		{"[Ant] ", "hi", "[Ant] hi"},
		{"[Ant] ", "Re: [Ant] hi", "[Ant] Re: hi"},
		{"[Ant] ", "[Ant] Re: AW[2] : hi", "[Ant] Re: hi"},
		{"[Ant] ", "Fwd: [Ant] hi", "[Ant] Fwd: hi"},
		{"[Ant] ", "[ant] hi", "[Ant] [ant] hi"},
		{"[Ant] ", "", "[Ant] (no subject)"},
		{"[Ant] ", "[Ant]", "[Ant] (no subject)"},
		{"[Ant] ", "Re: [Ant]\n hi", "[Ant] Re: hi"},
		{"[Ant] ", "=?utf-8?q?Re=3A_=5BAnt=5D_h=C3=A9?=", "[Ant] Re: hé"},
		{"[Ant] ", "=?utf-8?q?hi=0D=0ABcc:_x?=", "[Ant] hi  Bcc: x"},
		{"[Ant]", "hi", "[Ant]hi"},
		{" ", "Re: Re: hi", "Re: Re: hi"},
		{"[Ant %03d] ", "Re: [Ant 003] hi", "[Ant 007] Re: hi"},
		{"[100%] ", "[100%] hi", "[100%] hi"},
		{"%d: ", "Re: 3: lunch at 12: yes", "7: Re: lunch at 12: yes"},
	} {
		if got := cook(t, "Subject: "+c.subject, func(s *list.Settings) { s.SubjectPrefix = c.prefix }).Text("Subject"); got != c.want {
			t.Errorf("%q, %q: got %q, want %q", c.prefix, c.subject, got, c.want)
		}
	}
}

func TestASubjectThatCannotBeReadKeepsItsBytes(t *testing.T) {
	const word = "=?x-unheard-of?q?h=E9?="
	if got := cook(t, "Subject: Re: [Ant] "+word, func(s *list.Settings) { s.SubjectPrefix = "[Ant] " }).Get("Subject"); got != "[Ant] Re: "+word {
		t.Errorf("got %q", got)
	}
}
