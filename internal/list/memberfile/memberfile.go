// Package memberfile reads the files in which people keep a list's members: one
// address or "Name <address>" a line, or a table saved by a spreadsheet.
//
// A file is read whole or not at all. Only blank rows, comments, a header row
// and what stands above that are passed over; any other line is a member or a
// fault with its number.
package memberfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pepsi/internal/mail/message"
)

const (
	maxSize   = 256 << 20
	maxLine   = 64 << 10
	maxFaults = 20
)

// Read returns the people in a file, in order and with any duplicates. Check
// may refuse each of them. The file's name is for the error, which has a line for each fault.
func Read(name string, r io.Reader, check func(message.Mailbox) error) ([]message.Mailbox, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, xunicode.BOMOverride(transform.Nop)), maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s: it is larger than %d MiB; split it", name, maxSize>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s: it is not text; save it as CSV in UTF-8", name)
	}

	f := file{name: name, check: check}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(line) > maxLine {
			return nil, fmt.Errorf("%s: line %d: it is longer than %d KiB; write one member a line", name, i+1, maxLine>>10)
		}
	}
	switch h, at := findHeader(lines); {
	case at < 0:
		f.readLines(lines, 0)
	case h.width == 1:
		f.readLines(lines, at+1)
	default:
		f.readTable(h, lines, at+1)
	}
	return f.result()
}

// A file is what has been read so far.
type file struct {
	name   string
	check  func(message.Mailbox) error
	people []message.Mailbox
	faults []error // the first few
	bad    int
}

// record takes what came of one line.
func (f *file) record(number int, person message.Mailbox, err error) {
	if err == nil {
		err = f.check(person)
	}
	if err == nil {
		f.people = append(f.people, person)
	} else if f.bad++; f.bad <= maxFaults {
		f.faults = append(f.faults, fmt.Errorf("%s: line %d: %w", f.name, number, err))
	}
}

func (f *file) result() ([]message.Mailbox, error) {
	if f.bad > maxFaults {
		f.faults = append(f.faults, fmt.Errorf("%s: %d more bad lines", f.name, f.bad-maxFaults))
	}
	if f.bad > 0 {
		return nil, errors.Join(f.faults...)
	}
	return f.people, nil
}

// trim also removes the invisible characters that come with text copied from a page, and the mark of a second file.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// isBlank reports whether a line is a comment, or a row of empty cells.
func isBlank(line string) bool {
	line = trim(line)
	return strings.HasPrefix(line, "#") || strings.Trim(line, separators+`" `) == ""
}

// excerpt quotes a line for a message.
func excerpt(text string) string {
	if runes := []rune(text); len(runes) > 80 {
		text = string(runes[:80]) + "..."
	}
	return fmt.Sprintf("%#q", text)
}
