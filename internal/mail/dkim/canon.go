package dkim

import (
	"bytes"
	"crypto/sha256"
	"hash"
	"strings"
)

const crlf = "\r\n"

// appendField appends a field in the relaxed form (RFC 6376 3.4.2), without its line end.
func appendField(out []byte, raw string) []byte {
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

// A BodyHasher hashes a body in the relaxed form (RFC 6376 3.4.4). Its lines end in CRLF,
// and the pieces in which it comes may end anywhere.
type BodyHasher struct {
	hash    hash.Hash
	empty   int    // lines that count only if text follows
	partial []byte // a line whose end is yet to come
}

// NewBodyHasher returns a hasher for the signatures that this package makes.
func NewBodyHasher() *BodyHasher { return &BodyHasher{hash: sha256.New()} }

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
	if line = bytes.TrimRight(line, blanks); len(line) == 0 {
		b.empty++
		return out
	}
	for ; b.empty > 0; b.empty-- {
		out = append(out, crlf...)
	}
	if bytes.IndexByte(line, '\t') >= 0 || bytes.Contains(line, []byte("  ")) {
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
	return fork.Add(ending, []byte(crlf)).hash.Sum(nil)
}
