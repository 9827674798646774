// Package config reads pepsi.conf.
//
// A key is declared by the one call that reads it, with its default. Reading
// never stops at a fault: each is noted with its file, line, section and key,
// so that the operator sees all of them at once.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/ini.v1"
)

// PathVariable is the environment variable that names the file.
const PathVariable = "PEPSI_CONFIG"

// A File is a parsed configuration, and the faults found in it so far.
type File struct {
	Path     string
	Text     []byte
	sections []*Section
	faults   Faults
}

// Open reads the file at path or, if that is empty, the one in the first default location.
func Open(path string) (*File, error) {
	candidates := []string{cmp.Or(path, os.Getenv(PathVariable))}
	if candidates[0] == "" {
		candidates = []string{"/etc/pepsi/pepsi.conf"}
		if home, err := os.UserHomeDir(); err == nil {
			candidates = slices.Insert(candidates, 0, filepath.Join(home, ".config", "pepsi.conf"))
		}
	}
	for _, path := range candidates {
		text, err := os.ReadFile(path)
		if err == nil {
			return Parse(path, text), nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("read the configuration: %w", err)
		}
	}
	return nil, fmt.Errorf("no configuration at %s; name one with -c or $%s", strings.Join(candidates, " or "), PathVariable)
}

// Parse reads a configuration. The path is for messages only.
func Parse(path string, text []byte) *File {
	f := &File{Path: path, Text: text}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		f.fault(0, err.Error())
	}
	// The INI parser stops at its first fault, keeps no line numbers and merges
	// repeats, so it gets one line at a time.
	var section *Section
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	for i, line := range bytes.Split(bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), []byte("\n")) {
		section = f.parseLine(section, i+1, line)
	}
	return f
}

// Syntax makes a value everything after the first "=".
var Syntax = ini.LoadOptions{IgnoreInlineComment: true, IgnoreContinuation: true, KeyValueDelimiters: "="}

// parseLine returns the section that the next line belongs to.
func (f *File) parseLine(section *Section, number int, line []byte) *Section {
	parsed, err := ini.LoadSources(Syntax, line)
	if err != nil {
		f.fault(number, fmt.Sprintf("%scannot read %#q; write [section], KEY = value, or # and a comment", section.label(), bytes.TrimSpace(line)))
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")) {
			return &Section{file: f, Name: "?"} // so that its keys are not blamed on the section above
		}
		return section
	}
	if names := parsed.SectionStrings(); len(names) > 1 {
		section = f.Section(strings.TrimSpace(names[1]))
		if section.line != 0 {
			f.fault(number, fmt.Sprintf("%sthis section also starts on line %d; merge the two, or rename one", section.label(), section.line))
		}
		section.line = cmp.Or(section.line, number)
		return section
	}
	for _, key := range parsed.Section("").Keys() {
		name := strings.ToUpper(key.Name())
		if section == nil {
			f.fault(number, name+": this key is in no section; put a [section] line above it")
		} else {
			section.add(name, key.Value(), number)
		}
	}
	return section
}

// Section returns the section of that name, which is empty if the file lacks it.
func (f *File) Section(name string) *Section {
	name = strings.ToLower(name)
	for _, s := range f.sections {
		if s.Name == name {
			return s
		}
	}
	s := &Section{file: f, Name: name}
	f.sections = append(f.sections, s)
	return s
}

// Sections returns those whose names begin with prefix, in the order of the file.
func (f *File) Sections(prefix string) []*Section {
	return slices.DeleteFunc(slices.Clone(f.sections), func(s *Section) bool { return !strings.HasPrefix(s.Name, prefix) })
}

// Err returns the faults found so far as [Faults], or nil.
func (f *File) Err() error {
	if len(f.faults) == 0 {
		return nil
	}
	return Faults(slices.SortedStableFunc(slices.Values(f.faults), func(a, b Fault) int { return a.line - b.line }))
}

func (f *File) fault(line int, text string) {
	if fault := (Fault{f.Path, line, text}); !slices.Contains(f.faults, fault) {
		f.faults = append(f.faults, fault)
	}
}

// A Fault is one thing wrong with a file.
type Fault struct {
	path string
	line int
	text string
}

func (f Fault) String() string {
	if f.line == 0 {
		return f.path + ": " + f.text
	}
	return fmt.Sprintf("%s:%d: %s", f.path, f.line, f.text)
}

// Faults is an error with a line for each fault.
type Faults []Fault

func (faults Faults) Error() string {
	lines := make([]string, len(faults))
	for i, fault := range faults {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "\n")
}
