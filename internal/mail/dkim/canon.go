package dkim

import (
	"bytes"
	"crypto/sha256"
	"hash"
	"strings"
)

const crlf = "\r\n"

// A canon is the form in which text is hashed (RFC 6376 3.4).
type canon string

const (
	simple  canon = "simple"
	relaxed canon = "relaxed" // survives refolding, and changes to blanks
)

// appendField appends a field without its line end.
func (c canon) appendField(out []byte, raw string) []byte {
	if c == simple {
		return append(out, strings.TrimSuffix(raw, crlf)...)
	}
	name, value, _ := strings.Cut(raw, ":")
	out = append(append(out, strings.ToLower(trim(name))...), ':')
	return appendSqueezed(out, trim(value))
}

const blanks = " \t\r\n"

func trim(text string) string { return strings.Trim(text, blanks) }

// appendSqueezed makes one space of each run of blanks, and drops a run at the end.
func appendSqueezed[T string | []byte](out []byte, text T) []byte {
	gap := false
	for i := range len(text) {
		switch c := text[i]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			gap = true
		case gap:
			out, gap = append(out, ' ', c), false
		default:
			out = append(out, c)
		}
	}
	return out
}

// A BodyHasher hashes a body that comes in pieces, which may end anywhere. Lines end in CRLF.
type BodyHasher struct {
	canon   canon
	hash    hash.Hash
	begun   bool   // a line has been hashed
	empty   int    // lines that count only if text follows
	partial []byte // a line whose end is yet to come
}

// NewBodyHasher returns a hasher for the signatures that this package makes.
func NewBodyHasher() *BodyHasher { return &BodyHasher{canon: relaxed, hash: sha256.New()} }

// Add takes the next pieces, and returns the hasher.
func (b *BodyHasher) Add(pieces ...[]byte) *BodyHasher {
	var out []byte
	for _, piece := range pieces {
		for line := range bytes.Lines(piece) {
			if line[len(line)-1] != '\n' {
				b.partial = append(b.partial, line...)
				break
			}
			if b.partial != nil {
				line, b.partial = append(b.partial, line...), nil
			}
			if out = b.appendLine(out, line); len(out) > 16<<10 {
				b.hash.Write(out)
				out = out[:0]
			}
		}
	}
	b.hash.Write(out)
	return b
}

func (b *BodyHasher) appendLine(out, line []byte) []byte {
	if line = bytes.TrimRight(line, crlf); b.canon == relaxed {
		line = bytes.TrimRight(line, " \t")
	}
	if len(line) == 0 {
		b.empty++
		return out
	}
	for ; b.empty > 0; b.empty-- {
		out = append(out, crlf...)
	}
	b.begun = true
	if b.canon == relaxed && (bytes.IndexByte(line, '\t') >= 0 || bytes.Contains(line, []byte("  "))) {
		return append(appendSqueezed(out, line), crlf...)
	}
	return append(append(out, line...), crlf...)
}

// Sum returns the hash of what has been added, with an ending. It leaves the
// hasher as it is, so any number of goroutines may try endings of their own.
func (b *BodyHasher) Sum(ending []byte) []byte {
	fork := *b
	fork.hash, _ = b.hash.(hash.Cloner).Clone() // SHA-256 can
	fork.partial = bytes.Clone(b.partial)
	if fork.Add(ending, []byte(crlf)); b.canon == simple && !fork.begun {
		fork.hash.Write([]byte(crlf))
	}
	return fork.hash.Sum(nil)
}
