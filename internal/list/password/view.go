package password

import (
	"sort"
	"strings"

	"pepsi/internal/mail/message"
)

// span is a range of bytes.
type span struct{ start, end int }

// The marks in a view's text, beside "\n", which ends a line.
const (
	softBreak = "\r"     // a line ends in the source, but not for the reader
	seam      = "\u200b" // markup that does not end the line
)

// view is a text as it reads, and where in its source each piece came from.
type view struct {
	text   string
	pieces []piece
	hidden bool // it holds what markup says, such as titles and links
}

// piece is a run of text. One as long as its source maps to it byte by byte, and any other as a whole.
type piece struct{ text, source span }

func (p piece) isLiteral() bool { return p.text.end-p.text.start == p.source.end-p.source.start }

// maxHTML is how much of a part is read as HTML, whose views can take 60 times its size. The rest is read as plain text.
const maxHTML = 2 << 20

// viewsOf returns the ways to read a part's text, first the one that a reader is shown.
func viewsOf(part *message.Part, text string) []*view {
	switch {
	case part.MediaType() == "text/html" && len(text) > maxHTML:
		end := strings.LastIndexByte(text[:maxHTML], '>') + 1
		rest := piece{span{0, len(text) - end}, span{end, len(text)}}
		return append(htmlViews(text[:end]), &view{text: text[end:], pieces: []piece{rest}})
	case part.MediaType() == "text/html":
		return htmlViews(text)
	case strings.EqualFold(part.Param("format"), "flowed"):
		return []*view{flowedView(text, strings.EqualFold(part.Param("delsp"), "yes"))}
	}
	return plainViews(text)
}

func plainViews(text string) []*view {
	all := span{0, len(text)}
	return []*view{{text: text, pieces: []piece{{all, all}}}}
}

// source returns the bytes that spell a span of the text.
func (v *view) source(s span) (spans []span) {
	first := sort.Search(len(v.pieces), func(i int) bool { return v.pieces[i].text.end > s.start })
	for _, p := range v.pieces[first:] {
		if p.text.start >= s.end {
			break
		}
		if p.isLiteral() {
			p.source.start += max(s.start-p.text.start, 0)
			p.source.end -= max(p.text.end-s.end, 0)
		}
		spans = append(spans, p.source)
	}
	return spans
}

type viewBuilder struct {
	text   strings.Builder
	pieces []piece
}

// add appends text that is spelled by the n bytes of the source from at.
func (b *viewBuilder) add(text string, at, n int) {
	if text == "" {
		return
	}
	p := piece{span{b.text.Len(), b.text.Len() + len(text)}, span{at, at + n}}
	b.text.WriteString(text)
	if i := len(b.pieces) - 1; i >= 0 && p.isLiteral() && b.pieces[i].isLiteral() && b.pieces[i].source.end == at {
		b.pieces[i].text.end, b.pieces[i].source.end = p.text.end, p.source.end
	} else {
		b.pieces = append(b.pieces, p)
	}
}

// mark appends text that no cut takes out of the source.
func (b *viewBuilder) mark(text string) { b.add(text, 0, 0) }

func (b *viewBuilder) view(hidden bool) *view { return &view{b.text.String(), b.pieces, hidden} }
