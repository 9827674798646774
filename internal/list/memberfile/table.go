package memberfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pepsi/internal/mail/message"
)

// separators begins with the one that is least likely to stand inside a cell.
const separators = "\t;,"

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// split returns the cells of one line, or nil if its quotes are not those of CSV.
func split(line string, separator rune) []string {
	if !strings.Contains(line, `"`) {
		return strings.Split(line, string(separator))
	}
	cells, err := newReader(line, separator).Read()
	if err != nil {
		return nil
	}
	return cells
}

// A header says where a table's rows have the address and the name.
type header struct {
	separator rune
	width     int
	address   int
	name      []int
}

// Headings are compared by their letters alone, in lower case.
var (
	emailHeading   = heading(`(member|subscriber|user|contact|primary|work|home|your|adresse)?(e?mails?(address(es)?|addr|adresse|value|id)?|courriel|correo(electr[oó]nico)?)`)
	addressHeading = heading(`address(es)?|adresse`) // a postal one, if there is a column for email too
	nameHeading    = heading(`(full|display|real|member|subscriber|contact)?name|nom|nombre`)
	givenHeading   = heading(`(first|given|fore|vor)name|first|pr[eé]nom`)
	familyHeading  = heading(`(last|family|sur|nach)name|last|apellidos?`)
)

func heading(words string) func(cell string) bool {
	whole := regexp.MustCompile(`^(` + words + `)$`)
	return func(cell string) bool {
		letters := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) })
		return whole.MatchString(strings.Join(letters, ""))
	}
}

// findHeader returns the last header that comes before any member, and its index or -1.
func findHeader(lines []string) (found header, at int) {
	at = -1
	for i, line := range lines {
		// A comment is no header, but "#" alone heads a column of row numbers.
		if isBlank(line) && !numberColumn.MatchString(line) {
			continue
		}
		if h, ok := parseHeader(line); ok {
			found, at = h, i
		} else if startsMembers(line, at >= 0) {
			break
		}
	}
	return found, at
}

var numberColumn = regexp.MustCompile(`^#[` + separators + `]`)

// startsMembers lets a title mention an address, as in "Members of dev@example.org".
func startsMembers(line string, belowHeader bool) bool {
	if !strings.Contains(line, "@") {
		return false
	}
	_, err := parseLine(line, false)
	return err == nil || belowHeader
}

func parseHeader(line string) (header, bool) {
	if strings.Contains(line, "@") {
		return header{}, false
	}
	var widest header
	for _, separator := range separators {
		cells := split(line, separator)
		h := header{separator: separator, width: len(cells), address: slices.IndexFunc(cells, emailHeading)}
		if h.address < 0 {
			h.address = slices.IndexFunc(cells, addressHeading)
		}
		if h.address >= 0 && h.width > widest.width {
			h.name = nameColumns(cells)
			widest = h
		}
	}
	return widest, widest.width > 0
}

func nameColumns(cells []string) []int {
	name, given, family := slices.IndexFunc(cells, nameHeading), slices.IndexFunc(cells, givenHeading), slices.IndexFunc(cells, familyHeading)
	// Beside only one of the other two, "Name" is the one that is missing.
	columns := []int{given, name, family}
	if name >= 0 && given >= 0 && family >= 0 {
		columns = []int{name}
	}
	return slices.DeleteFunc(columns, func(column int) bool { return column < 0 })
}

// readTable reads the rows below a header, from lines[start] on. A quoted cell may span lines.
func (f *file) readTable(h header, lines []string, start int) {
	reader := newReader(strings.Join(lines[start:], "\n"), h.separator)
	reader.Comment = '#'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			f.record(start+fault.StartLine, message.Mailbox{}, errQuotes)
			continue
		}
		offset, _ := reader.FieldPos(0)
		number := start + offset
		repeatsHeader := trim(lines[number-1]) == trim(lines[start-1]) // as where two files were joined
		if !repeatsHeader && !isBlank(strings.Join(cells, ",")) {
			person, err := h.parseRow(cells)
			f.record(number, person, err)
		}
	}
}

var errQuotes = errors.New(`a quote is misplaced or never closed; put the whole cell in quotes, and double any inside it`)

func (h header) parseRow(cells []string) (message.Mailbox, error) {
	cell := func(column int) string {
		if column >= len(cells) {
			return ""
		}
		return trim(cells[column])
	}
	if cell(h.address) == "" {
		return message.Mailbox{}, fmt.Errorf("it has no address in column %d; fill that in, or delete the row", h.address+1)
	}
	person, err := ParseMailbox(cell(h.address))
	if err != nil {
		return person, err
	}
	name := make([]string, len(h.name))
	for i, column := range h.name {
		name[i] = cell(column)
	}
	return named(person, name...)
}
