package memberfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pepsi/internal/mail/message"
)

// readLines reads, from lines[start] on, a file that has no header to say what its columns are.
func (f *file) readLines(lines []string, start int) {
	plain := mostlyPlain(lines[start:])
	for i := start; i < len(lines); i++ {
		if isBlank(lines[i]) {
			continue
		}
		person, err := parseLine(lines[i], plain)
		if err != nil && start == 0 && f.people == nil && !strings.Contains(lines[i], "@") {
			err = fmt.Errorf("%s is not an address; if it is a header, call the column of addresses Email; if it is a title, begin it with #", excerpt(lines[i]))
		}
		f.record(i+1, person, err)
	}
}

// mostlyPlain reports whether at most half of the lines could be rows of a table.
func mostlyPlain(lines []string) bool {
	balance := 0
	for _, line := range lines {
		switch {
		case isBlank(line):
		case strings.ContainsAny(line, separators):
			balance--
		default:
			balance++
		}
	}
	return balance >= 0
}

// trailingComment follows an address or its closing bracket, so that a name can hold a "#".
var trailingComment = regexp.MustCompile(`^((?:"(?:[^"\\]|\\.)*")?[^@]*@[^\s]*(?:[^#]*[>)])?)\s+#.*$`)

func cutComment(line string) string {
	if !strings.Contains(line, "#") {
		return line
	}
	if _, err := ParseMailbox(line); err == nil {
		return line
	}
	return trailingComment.ReplaceAllString(line, "$1")
}

// parseLine reads a person, or a row in which one cell is a person.
func parseLine(line string, plain bool) (message.Mailbox, error) {
	line = strings.Trim(trim(cutComment(line)), separators+" ")
	person, lineErr := ParseMailbox(line)
	if lineErr == nil {
		return person, nil
	}
	for _, separator := range separators {
		var (
			people []message.Mailbox
			names  []string
		)
		for _, cell := range split(line, separator) {
			if person, err := ParseMailbox(cell); err == nil {
				people = append(people, person)
			} else if strings.ContainsFunc(cell, unicode.IsLetter) {
				names = append(names, cell)
			}
		}
		switch {
		case len(people) == 0:
			continue
		case len(people) > 1 || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "@") }):
			return person, several(line)
		case len(names) > 1:
			return people[0], nil // nothing says which cells are the name
		case len(names) == 1 && plain && fragment.MatchString(names[0]):
			return person, fmt.Errorf("%s may be a mistyped address; correct it, or write %s <%s>", excerpt(line), names[0], people[0].Address)
		}
		return named(people[0], names...)
	}
	return person, lineErr
}

// fragment is what a comma for a dot cuts off: anne,person@example.org must not subscribe person@example.org.
var fragment = regexp.MustCompile(`^[a-z0-9._+-]+$`)
