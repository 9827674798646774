package list

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"pepsi/internal/config"
)

// A syntax is how the values of one type are written.
type syntax[T any] struct {
	name  string
	parse func(string) (T, error)
}

var (
	boolean         = syntax[bool]{"boolean", config.Bool}
	line            = syntax[string]{"line", parseLine}
	paragraphs      = syntax[string]{"text", parseParagraphs}
	language        = syntax[string]{"language", parseLanguage}
	optionalAddress = syntax[string]{"address", parseOptionalAddress}
	patterns        = syntax[AddressPatterns]{"patterns", parsePatterns}
)

func choice[T ~string](values ...T) syntax[T] {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return syntax[T]{strings.Join(words, "|"), func(text string) (T, error) {
		word, err := config.OneOf(words...)(text)
		return T(word), err
	}}
}

// Every post reads its list's settings, and may carry a line in a header.
const (
	maxLine = 500
	maxText = 100_000
)

func parseLine(text string) (string, error) {
	if strings.ContainsAny(text, "\r\n") {
		return "", errors.New("it must be one line")
	}
	return text, checkText(text, maxLine)
}

func parseParagraphs(text string) (string, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return text, checkText(text, maxText)
}

func checkText(text string, limit int) error {
	switch {
	case !utf8.ValidString(text):
		return errors.New("it is not UTF-8")
	case utf8.RuneCountInString(text) > limit:
		return fmt.Errorf("it is longer than %d characters", limit)
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }):
		return errors.New("it holds a control character")
	}
	return nil
}

// languages are the codes that Mailman and its clients know.
var languages = strings.Fields(`ar ast bg ca cs da de el en es et eu fi fr he hr hu ia it ja ko lt nl no
	pl pt pt_BR ro ru sk sl sr sv tr uk vi zh_CN zh_TW`)

func parseLanguage(text string) (string, error) {
	for _, code := range languages {
		if strings.EqualFold(code, strings.ReplaceAll(text, "-", "_")) {
			return code, nil
		}
	}
	return "", fmt.Errorf("%#q will not do; write one of %s", text, strings.Join(languages, ", "))
}

func parseKibibytes(text string) (int, error) {
	size, err := config.AtLeast(0)(text)
	if err != nil {
		return 0, fmt.Errorf("%#q will not do; write a whole number of KiB with no unit, such as 5120 for 5 MiB, or 0 for no limit", text)
	}
	return size, nil
}

func parseOptionalAddress(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	return config.Address(text)
}
