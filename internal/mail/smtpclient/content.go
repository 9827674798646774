package smtpclient

import (
	"bufio"
	"bytes"
	"iter"
)

// writeContent writes a message as DATA carries it, up to the final dot: every
// line ends in CRLF, and a leading dot is doubled (RFC 5321 2.3.8, 4.5.2).
// What needs no change goes out in whole runs. An error stays in the writer.
func writeContent(out *bufio.Writer, content iter.Seq[[]byte]) {
	midLine, afterCR := false, false
	for piece := range content {
		if len(piece) == 0 {
			continue
		}
		if afterCR && piece[0] == '\n' {
			piece = piece[1:] // the CR has gone out with an LF already
		}
		afterCR = bytes.HasSuffix(piece, []byte{'\r'})

		written, lf := 0, -1
		insert := func(at int, text string) {
			_, _ = out.Write(piece[written:at])
			_, _ = out.WriteString(text)
			written = at
		}
		for i := 0; i < len(piece); {
			if !midLine && piece[i] == '.' {
				insert(i, ".")
			}
			if lf < i {
				lf = i + lengthBefore(piece[i:], '\n')
			}
			end := i + lengthBefore(piece[i:lf], '\r')
			midLine, i = end == len(piece), end+1
			switch {
			case midLine:
			case i == lf && lf < len(piece):
				i++
			default: // a bare CR or LF
				insert(end, "\r\n")
				written++
			}
		}
		insert(len(piece), "")
	}
	if midLine {
		_, _ = out.WriteString("\r\n")
	}
}

// lengthBefore returns the index of the first c, or the length if there is none.
func lengthBefore(b []byte, c byte) int {
	if i := bytes.IndexByte(b, c); i >= 0 {
		return i
	}
	return len(b)
}
