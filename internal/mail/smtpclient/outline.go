package smtpclient

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// An outline is what has to be known of a message, or of a piece of one, before it is sent.
type outline struct {
	size     int64
	eightBit bool
	verbatim bool // [writeContent] would change nothing
}

func outlineOf(piece []byte) outline {
	return outline{int64(len(piece)), has8Bit(piece), isVerbatim(piece)}
}

func (o outline) plus(next outline) outline {
	return outline{o.size + next.size, o.eightBit || next.eightBit, o.verbatim && next.verbatim}
}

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
