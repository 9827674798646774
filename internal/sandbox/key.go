package sandbox

import (
	"os"

	"pepsi/internal/mail/dkim"
)

// makeKey gives the site the one key that its configuration names, unless it has it.
func (s *sandbox) makeKey() error {
	key, _, err := dkim.EnsureKey(s.path("sandbox.private"), dkim.RSA)
	if err != nil {
		return err
	}
	return os.WriteFile(s.path("dkim.txt"), []byte(key.Record()+"\n"), 0o644)
}
