package listpost_test

import (
	"fmt"
	"strings"
	"testing"

	"pepsi/internal/listcmd"
	"pepsi/internal/mail/message"
	"pepsi/internal/queue"
	"pepsi/internal/testenv/stagetest"
	"pepsi/internal/testenv/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

const (
	dev    = "dev@lists.example.org"
	ann    = "ann@example.net"
	stages = `
[stage-list]
PROGRAM = pepsi-stage-list
POST_STAGE = post
NEXT_STAGE = route

[stage-deliver]
PROGRAM = pepsi-stage-list-deliver
NEXT_STAGE = out

[stage-bounce]
PROGRAM = pepsi-stage-bounce
NEXT_STAGE = out

[stage-post]
PROGRAM = pepsi-stage-list-post
DELIVERY_STAGE = deliver
BOUNCE_STAGE = bounce
RESPONSE_STAGE = out
`
	hello = "From: " + ann + "\nTo: " + dev + "\nSubject: hello\nMessage-ID: <12345@example.com>\n\nbody\n"
)

// A site has the list dev, of which ann is a member.
type site struct {
	*stagetest.Site
	t *testing.T
}

func newSite(t *testing.T, settings string) site {
	s := site{stagetest.New(t, settings+stages), t}
	s.list("", "create", dev)
	s.list("", "members", "add", dev, ann)
	return s
}

func (s site) list(stdin string, args ...string) {
	s.t.Helper()
	if r := s.Run(listcmd.Program, stdin, args...); r.Status != 0 {
		s.t.Fatalf("pepsi-list %v: %+v", args, r)
	}
}

// grow adds members, and returns all in the order of the roster.
func (s site) grow(total int) []string {
	members := []string{ann}
	for n := 1; n < total; n++ {
		members = append(members, fmt.Sprintf("m%05d@example.net", n))
	}
	s.list(strings.Join(members, "\n"), "members", "add", dev, "--file", "-")
	return members
}

// post leaves a message at the posting stage.
func (s site) post(from, text string) int64 {
	m := stagetest.Mail("post", text, from, dev)
	m.State = `{"list": {"id": "dev.lists.example.org"}, "mine": 1}`
	return s.Inject(m)
}

// drain removes the copies, and returns their recipients.
func (s site) drain() (to []string) {
	for _, row := range s.Rows("deliver") {
		to = append(to, row.To...)
	}
	s.Exec(`DELETE FROM pepsi.workqueue WHERE stage = 'deliver'`)
	return to
}

func (s site) header(row queue.Entry) *message.Header {
	return message.ParseHeader([]byte(s.Text(row.ID)))
}

func (s site) expectPosts(n int) {
	s.t.Helper()
	if s.Count(`pepsi.list WHERE post_id = $1 + 1 AND (last_post_at IS NULL) = ($1 = 0)`, n) != 1 {
		s.t.Errorf("the list has not counted %d posts", n)
	}
}
