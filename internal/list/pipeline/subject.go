package pipeline

import (
	"cmp"
	"fmt"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"pepsi/internal/list/posting"
)

func subjectPrefix(p *posting.Post) {
	template := p.List.SubjectPrefix
	if strings.TrimSpace(template) == "" {
		return
	}
	prefix := numberFormat.ReplaceAllStringFunc(template, func(format string) string { return fmt.Sprintf(format, p.List.PostID) })
	h := p.Header
	subject := h.Text("Subject")
	if strings.ContainsRune(subject, utf8.RuneError) {
		// What we cannot read, the member's program still might, so it keeps its bytes.
		if encoded := mime.QEncoding.Encode("utf-8", prefix); encoded != prefix {
			prefix = encoded + " "
		}
		h.Set("Subject", prefix+withoutPrefix(h.Get("Subject"), template))
	} else if prefixed := prefix + withoutPrefix(subject, template); prefixed != subject {
		h.SetText("Subject", prefixed)
	}
}

var (
	numberFormat = regexp.MustCompile(`%\d{0,2}d`)
	replyMarkers = regexp.MustCompile(`(?i)^(?:\s*(?:RE|AW|SV|VS)(?:\[\d+\])?\s*:)+\s*`)
)

// withoutPrefix removes every copy of a prefix, whatever its number, and leaves at most one "Re: ".
func withoutPrefix(subject, template string) string {
	literals := numberFormat.Split(template, -1)
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	pattern, kept := strings.Join(literals, `\s*\d+\s*`), ""
	if literals[0] == "" { // further on, a bare number is the author's own
		pattern, kept = `(`+replyMarkers.String()+`|^)`+`(?-i)`+pattern, "${1}"
	}
	// A header loses its last space, which may have been the prefix's.
	subject = strings.TrimSpace(regexp.MustCompile(pattern).ReplaceAllString(subject+" ", kept))
	if marker := replyMarkers.FindString(subject); marker != "" {
		return strings.TrimSpace("Re: " + subject[len(marker):])
	}
	return cmp.Or(subject, "(no subject)")
}
