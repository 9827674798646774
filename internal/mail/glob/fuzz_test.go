package glob_test

import (
	"regexp"
	"strings"
	"testing"

	"pepsi/internal/mail/glob"
)

func FuzzPattern(f *testing.F) {
	f.Add("*.Example.org.", "a.b.example.org")
	f.Add("a*b*a", "aba")
	f.Add("*.bücher.example", "x.xn--bcher-kva.example")
	f.Fuzz(func(t *testing.T, text, domain string) {
		p, err := glob.Parse(text)
		if err != nil {
			return
		}
		if again, err := glob.Parse(string(p)); again != p {
			t.Errorf("%q reads back as %q, %v", p, again, err)
		}
		reference := regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(string(p)), `\*`, `.*`) + `$`)
		if got := p.Match(domain); got != reference.MatchString(domain) {
			t.Errorf("%q gives %v, unlike %s", p, got, reference)
		}
	})
}
