package list

import (
	"strconv"
	"strings"
	"testing"
)

func TestAnEntryIsAnAddressOrAnExpressionOpenAtTheEnd(t *testing.T) {
	for _, c := range []struct {
		entry, addr string
		want        bool
	}{
		{"Anne@Example.org", "anne@example.ORG", true},
		{"anne@example.org", "anne@example.org.test", false},
		{"anne@bücher.example", "anne@xn--bcher-kva.example", true},
		{`^ANNE@example`, "anne@example.org", true},
		{`^bart|anne`, "joanne@example.org", false},
		{`^(?!.*@example\.org)`, "anne@example.org", false},
		{`^(?!.*@example\.org)`, "anne@example.net", true},
		{`^(`, "anne@example.org", false},
		{"@other@example.com", "other@example.com", false},
		{"@other@example.com", `"@other"@example.com`, false},
	} {
		if got := (AddressPatterns{c.entry}).Match(c.addr); got != c.want {
			t.Errorf("%#q matches %s: got %v", c.entry, c.addr, got)
		}
	}
}

func TestAnExpressionMaySpellADomainEitherWay(t *testing.T) {
	for entry, want := range map[string]bool{
		`^.*@bücher\.example$`:                     true,
		`^.*@BÜCHER\.example$`:                     true,
		`^.*@xn--bcher-kva\.example$`:              true,
		`^jörg@xn\-\-bcher\-kva\.example$`:         true,
		`^.*@[a-z0-9.-]+$`:                         true,
		`^(?!.*@bücher\.example)`:                  false,
		`^(?!.*@xn--bcher-kva\.example)`:           false,
		`^(?!.*@(xn--bcher-kva|münchen)\.example)`: false,
		`^(?!.*@(bücher|xn--mnchen-3ya)\.example)`: false,
	} {
		for _, addr := range []string{"jörg@bücher.example", "jörg@xn--bcher-kva.example"} {
			if got := (AddressPatterns{entry}).Match(addr); got != want {
				t.Errorf("%#q matches %s: got %v", entry, addr, got)
			}
		}
	}
}

func TestSearchLooksEverywhereAndMissesOnAnInvalidExpression(t *testing.T) {
	if !Search(`fr\w+ money`, "Get FREE money") || Search(`^money`, "free money") || Search(`(`, "(") {
		t.Error("Search is not re.search with IGNORECASE")
	}
}

func TestCheckExpressionQuotesTheOwnersText(t *testing.T) {
	if err := checkExpression(`\w+`); err != nil {
		t.Error(err)
	}
	if err := checkExpression(`*.example`); err == nil || !strings.Contains(err.Error(), "`*.example`") {
		t.Errorf("got %v", err)
	}
}

func TestCompiledExpressionsDoNotPileUp(t *testing.T) {
	for i := range maxCompiled + 1 {
		Search(strconv.Itoa(i), "")
	}
	if got := compiled.Len(); got != maxCompiled {
		t.Errorf("%d are kept, want %d", got, maxCompiled)
	}
}
