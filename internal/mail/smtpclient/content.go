package smtpclient

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// A stuffer spells a message as DATA carries it: every line ends in CRLF, and a
// leading dot is doubled (RFC 5321 2.3.8, 4.5.2). It is where the last piece left off.
type stuffer struct{ midLine, afterCR bool }

// next returns the next piece, which is not empty, as it is sent. Nearly always that is the piece itself.
func (s *stuffer) next(piece []byte) []byte {
	before, last := *s, piece[len(piece)-1]
	*s = stuffer{midLine: last != '\r' && last != '\n', afterCR: last == '\r'}
	if isVerbatim(piece) {
		return piece
	}
	if before.afterCR && piece[0] == '\n' {
		piece = piece[1:] // the CR has gone out with an LF already
	}
	out, midLine := make([]byte, 0, len(piece)+len(piece)/32+len(crlf)), before.midLine
	for line := range bytes.Lines(piece) {
		for len(line) > 0 {
			if !midLine && line[0] == '.' {
				out = append(out, '.')
			}
			text, rest, ended := bytes.Cut(line, []byte{'\r'})
			if !ended {
				text, ended = bytes.CutSuffix(line, []byte{'\n'})
			}
			if out = append(out, text...); ended {
				out = append(out, crlf...)
			}
			line, midLine = bytes.TrimPrefix(rest, []byte{'\n'}), false
		}
	}
	return out
}

const crlf = "\r\n"

// isVerbatim reports whether a piece has CR and LF only in pairs, and no line that begins with a dot.
func isVerbatim(piece []byte) bool {
	lines := 0
	for line := range bytes.Lines(piece) {
		if n := len(line); line[0] == '.' || line[n-1] == '\n' && (n == 1 || line[n-2] != '\r') {
			return false
		} else if line[n-1] == '\n' {
			lines++
		}
	}
	return lines == bytes.Count(piece, []byte{'\r'})
}

// has8Bit reports whether any byte has its high bit set. It looks at 32 at a time.
func has8Bit(b []byte) bool {
	word := binary.LittleEndian
	for ; len(b) >= 32; b = b[32:] {
		if (word.Uint64(b)|word.Uint64(b[8:])|word.Uint64(b[16:])|word.Uint64(b[24:]))&0x8080808080808080 != 0 {
			return true
		}
	}
	return slices.ContainsFunc(b, func(c byte) bool { return c >= 0x80 })
}
