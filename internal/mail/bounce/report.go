package bounce

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding/japanese"

	"pepsi/internal/mail/htmltext"
	"pepsi/internal/mail/message"
)

// report is a mail system's own words, in lines that end in LF.
type report struct {
	prose  string // for people
	fields string // the delivery-status part, if there is one
}

// open reads the first text alone, since a later one may be the returned message.
func open(m *message.Part) report {
	var r report
	var plain, html string
	var visit func(p *message.Part, returned bool) bool
	visit = func(p *message.Part, returned bool) bool {
		switch mediaType := p.MediaType(); {
		case strings.HasSuffix(mediaType, "delivery-status"):
			if r.fields == "" {
				r.fields = text(p)
			}
		case strings.HasPrefix(mediaType, "message/"):
			return true
		case len(p.Children) > 0:
			for _, child := range p.Children {
				returned = visit(child, returned)
			}
		case returned:
		case mediaType == "text/html" && html == "":
			html = text(p)
		case plain == "" && (mediaType == "text/plain" || strings.HasPrefix(mediaType, "multipart/")):
			plain = text(p)
		}
		return returned
	}
	visit(m, false)
	if plain == "" {
		plain = clip(htmltext.Render(html), maxText)
	}
	r.prose = ownWords(plain)
	return r
}

func text(p *message.Part) string {
	s, _ := p.Text()
	s = clip(s, maxText)
	if strings.Contains(s, "\x1b$B") { // ISO-2022-JP, which often goes unlabelled
		s, _ = japanese.ISO2022JP.NewDecoder().String(s)
	}
	return strings.TrimSpace(clip(strings.ReplaceAll(s, "\r", ""), maxText))
}

var (
	// startOfOriginal is a line that announces the returned message, or that only its header would have.
	startOfOriginal = anyOf(
		`^[>\s]*(received|return-path|(dkim|domainkey)-signature|arc-seal|x-received|delivered-to|list-id):`,
		`^content-type:\s*(message/(rfc822|global\s*$)|text/rfc822)`,
		`^\W*(the )?(original|returned|unsent|undelivered|forwarded) (message|e?-?mail)( headers?| details| info)?`+
			`( (is )?(as )?follow(s|ing)| (is )?(attached|below))?\W*$`,
		`(is|are|find) (a copy of|the (original )?headers? of) (the|your) (original )?(message|e?-?mail)`,
		`^\W*((the|your) )?(message )?(headers?|text|body|contents?)( of .{0,30})? follows?\W*$`,
		`^\s*[-=*]{2,}.*(copy of|header of|ursprüngliche|originalnachricht|d'origine|original|исходное|元のメ|原邮件)`,
	)
	// echoedField is a field of the returned message, which some systems repeat before they give their reason.
	echoedField = anyOf(`^\s*(from|to|cc|date|sent|message-id|reply-to)\s*:`)
	// echoedSubject is the poster's text, wherever it starts.
	echoedSubject = anyOf(`(\b(subject|entitled|betreff|objet|sujet|asunto|oggetto)\b|тема|件名|主\s*题)[^:"\n]{0,25}[:："].*`)
)

// ownWords removes from a text what it repeats of the returned message.
func ownWords(text string) string {
	var own strings.Builder
	named := false      // some line has named an address
	subjectIndent := -1 // of the last line, if it was part of the subject
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n")
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if subjectIndent >= 0 && indent > subjectIndent && !replyCode.MatchString(line) {
			continue
		}
		subjectIndent = -1
		echoed := echoedField.MatchString(line)
		if startOfOriginal.MatchString(line) || echoed && named && indent == 0 {
			break
		}
		if at := echoedSubject.FindStringIndex(line); at != nil {
			line, subjectIndent = line[:at[0]], indent
		}
		if !echoed {
			own.WriteString(line + "\n")
			named = named || strings.Contains(line, "@")
		}
	}
	return own.String()
}

// anyOf matches any of the patterns, whatever the case.
func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
}
