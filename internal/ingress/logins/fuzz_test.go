package logins

import (
	"maps"
	"strings"
	"testing"
)

func FuzzParseLine(f *testing.F) {
	f.Add("Ann:{SHA512-CRYPT}$6$salt$" + strings.Repeat("a", 86) + ":1000::")
	f.Add("bob : $2y$05$" + strings.Repeat("a", 53) + " # a comment")
	f.Fuzz(func(t *testing.T, line string) {
		hashes, again := map[string]string{}, map[string]string{}
		if parseLine(line, hashes) != nil {
			return
		}
		for user, hash := range hashes {
			if err := parseLine(user+":"+hash, again); err != nil || !strings.Contains(line, hash) {
				t.Errorf("got %q and %q, %v", user, hash, err)
			}
		}
		if len(hashes) != 1 || !maps.Equal(again, hashes) || parseLine(line, hashes) == nil {
			t.Errorf("%q reads back as %q, or may be there twice", hashes, again)
		}
	})
}
