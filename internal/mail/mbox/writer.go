package mbox

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"time"
	"unicode"
)

// A Writer writes mboxrd, with lines that end in LF.
type Writer struct{ out *bufio.Writer }

// NewWriter returns a writer whose output is whole after [Writer.Flush].
func NewWriter(out io.Writer) Writer { return Writer{bufio.NewWriterSize(out, window)} }

// Write adds a message, with its sender and the time when it came.
func (w Writer) Write(sender string, date time.Time, raw []byte) error {
	if sender == "" || strings.ContainsFunc(sender, unicode.IsSpace) {
		sender = "MAILER-DAEMON"
	}
	// The buffer keeps its first error for the last call.
	_, _ = w.out.WriteString(fromPrefix + sender + " " + date.UTC().Format(time.ANSIC) + "\n")
	for line := range bytes.Lines(raw) {
		if isQuotable(line) {
			_ = w.out.WriteByte('>')
		}
		_, _ = w.out.Write(bytes.TrimRight(line, crlf))
		_ = w.out.WriteByte('\n')
	}
	return w.out.WriteByte('\n')
}

// Flush writes what is buffered.
func (w Writer) Flush() error { return w.out.Flush() }
