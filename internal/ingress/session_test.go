package ingress_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestMessageIsStoredWithItsEnvelope(t *testing.T) {
	s := start(t, settings{})
	c := s.greet()
	c.say("MAIL FROM: <Ann@Example.com> BODY=8BITMIME RET=hdrs ENVID=a+2Bb", "250")
	c.say("RCPT TO:<Bob@Example.ORG> NOTIFY=success,DELAY ORCPT=rfc822;b+2Bx@example.org", "250")
	c.say("RCPT TO:<eve@example.net> NOTIFY=NEVER", "550")
	c.say("RCPT TO:<cat@example.org>", "250")
	c.say("RCPT TO:<cat@example.org>", "250")
	c.say(`RCPT TO:<"d \"e"@example.org> NOTIFY=NEVER`, "250")
	reply := c.data(letter, queued)

	row := s.rows(1)[0]
	s.equal("reply", reply, fmt.Sprint(queued, row.ID))
	s.equal("place", row.Stage+" "+row.Status, "route pending")
	s.equal("sender", row.From, "Ann@Example.com")
	s.equal("recipients", strings.Join(row.To, ","), `Bob@Example.ORG,cat@example.org,"d \"e"@example.org`)
	s.equal("state.client", row.Client, `{"ip": "127.0.0.1", "helo": "client.example.com", "listener": "main", "authenticated": false}`)
	s.equal("state.dsn", row.DSN,
		`{"ret": "HDRS", "rcpt": [{"orcpt": "rfc822;b+x@example.org", "notify": ["SUCCESS", "DELAY"]}, {}, {"notify": ["NEVER"]}], "envid": "a+b"}`)
	s.equal("message", row.content(), letter)
}

func TestReceived(t *testing.T) {
	s := start(t, settings{})
	c := s.greet()
	c.open().data(letter, queued)
	c.open().say("RCPT TO:<blind@example.org>", "250")
	c.data(letter, queued)
	c.say("EHLO a\x00(b);\rX:\xff", "250")
	c.say("MAIL FROM:<jörg@example.com> SMTPUTF8", "250")
	c.say("RCPT TO:<zoë@a.bücher.example>", "250")
	c.data(letter, queued)

	rows := s.rows(3)
	for i, want := range []string{
		"client.example.com ([127.0.0.1])\r\n\tby gate.example.org (Pepsi) with ESMTP\r\n\tfor <bob@example.org>;",
		"client.example.com ([127.0.0.1])\r\n\tby gate.example.org (Pepsi) with ESMTP;",
		"a??b???X:? ([127.0.0.1])\r\n\tby gate.example.org (Pepsi) with UTF8SMTP;",
	} {
		const date = `\r\n\t\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d [-+]\d{4}\r\n`
		if !regexp.MustCompile(`\AReceived: from ` + regexp.QuoteMeta(want) + date + `Subject:`).Match(rows[i].Message) {
			t.Errorf("got %q, want it received from %q", rows[i].Message, want)
		}
	}
	s.equal("international envelope", fmt.Sprint(rows[2].From, rows[2].To), "jörg@example.com[zoë@a.bücher.example]")
}
