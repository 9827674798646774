package listcommand

import (
	"regexp"
	"strings"
	"unicode"

	"pepsi/internal/list"
	"pepsi/internal/list/inbox"
	"pepsi/internal/list/password"
	"pepsi/internal/mail/htmltext"
	"pepsi/internal/mail/message"
)

// A script is the commands in a mail.
type script struct {
	lines    []string
	unread   []string // the first of those past the limit
	implied  bool     // the address was the command
	password password.Offer
}

const (
	bodyLines   = 10
	longestLine = 500
)

// replyMarks are what mail programs and gateways put before a subject, in any language.
var replyMarks = regexp.MustCompile(`^(?:\s*(?:[\pL.]{1,16}(?:\[\d+\])?\s*[:：]|\[[^\]]*\]))+`)

func readScript(m *inbox.Mail) (s script) {
	text := plainText(m.Part)
	// As plain text, HTML can have the password on its first line too.
	plain := message.NewMessage(m.Header.Clone(), message.NewText(text))
	s.password = password.Remove(plain, m.Writer.List.ModeratorPassword)
	m.Header = plain.Header

	switch token := list.Detail(m.Job.To[0]); {
	case m.Kind == list.Join || m.Kind == list.Leave:
		s.lines, s.implied = []string{string(m.Kind)}, true
		return s
	case m.Kind == list.Confirm && token != "":
		s.lines, s.implied = []string{"confirm " + token}, true
		return s
	}

	s.lines = appendLine(nil, replyMarks.ReplaceAllString(m.Header.Text("Subject"), ""))
	text, _ = plain.Text()
	n := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "--" || len(s.unread) == bodyLines { // a signature follows
			break
		}
		if n++; n <= bodyLines {
			s.lines = appendLine(s.lines, line)
		} else {
			s.unread = appendLine(s.unread, line)
		}
	}
	return s
}

func plainText(m *message.Part) string {
	if part := m.FirstText(); part != nil {
		text, _ := part.Text()
		return text
	}
	for part := range m.Walk() {
		if part.MediaType() == "text/html" {
			html, _ := part.Text()
			return htmltext.Render(html)
		}
	}
	return ""
}

// appendLine leaves out a blank line, and a quoted one, in which our own help may come back.
func appendLine(lines []string, line string) []string {
	words := strings.FieldsFunc(line[:min(len(line), longestLine)], func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' })
	if len(words) == 0 || words[0][0] == '>' {
		return lines
	}
	return append(lines, strings.ToValidUTF8(strings.Join(words, " "), ""))
}
