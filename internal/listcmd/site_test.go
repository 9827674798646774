package listcmd_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pepsi/internal/listcmd"
	"pepsi/internal/testenv/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

const dev = "dev@lists.test"

// A site is a configuration and a database that has the list dev.
type site struct {
	*testing.T
	config, database string
	stdin            string
}

func newSite(t *testing.T) *site {
	s := &site{T: t, database: testdb.URL(t)}
	s.config = s.file("pepsi.conf", "[pepsi]\nDATABASE = "+s.database+"\n[pepsi-ingress]\nACCEPTED_DOMAINS = lists.test\n")
	s.prints("created "+dev+"\n", "create", dev)
	return s
}

func (s *site) file(name, text string) string {
	s.Helper()
	path := filepath.Join(s.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
	return path
}

func (s *site) args(args ...string) []string { return append([]string{"-c", s.config}, args...) }

func (s *site) run(args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = listcmd.Program.Run(s.Context(), s.args(args...), strings.NewReader(s.stdin), &out, &errs)
	return status, out.String(), errs.String()
}

// output runs a command that must succeed with no warning.
func (s *site) output(args ...string) string {
	s.Helper()
	status, stdout, stderr := s.run(args...)
	if status != 0 || stderr != "" {
		s.Fatalf("%q exits %d: %s", args, status, stderr)
	}
	return stdout
}

func (s *site) prints(want string, args ...string) {
	s.Helper()
	if got := s.output(args...); got != want {
		s.Errorf("%q prints %q, want %q", args, got, want)
	}
}

func (s *site) complains(wantStatus int, complaint string, args ...string) {
	s.Helper()
	if status, _, stderr := s.run(args...); status != wantStatus || !strings.Contains(stderr, complaint) {
		s.Errorf("%q exits %d with %q, want %d with %q", args, status, stderr, wantStatus, complaint)
	}
}

func (s *site) decode(into any, args ...string) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.output(append(args, "--json")...)), into); err != nil {
		s.Fatalf("%q: %v", args, err)
	}
}
