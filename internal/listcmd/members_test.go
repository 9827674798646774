package listcmd_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"pepsi/internal/list"
	"pepsi/internal/listcmd"
	"pepsi/internal/testenv/testdb"
)

func manyMembers(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "m%06d@example.org\n", i)
	}
	return text.String()
}

func TestMembersComeFromFilesStandardInputAndArguments(t *testing.T) {
	s := newSite(t)
	sheet := s.file("sheet.csv", "\uFEFFStaff;\r\n;\r\nNAME;E-Mail\r\nPerson, Anne;Anne@example.org\r\n")
	s.stdin = "bart@example.org\nanne@example.org\n"
	s.prints("3 added, 0 already there\n", "members", "add", dev, "--file", sheet, "-f", "-", "Zoë <zoe@example.org>")
	s.prints("\"Person, Anne\" <Anne@example.org>\nbart@example.org\nZoë <zoe@example.org>\n", "members", "list", dev)
	s.prints("", "members", "list", dev, "--role", "owner")

	s.prints("2 removed, 0 not there\n", "members", "remove", dev, "-f", "-")
	s.complains(0, "not among the members: bart@example.org", "members", "remove", dev, "bart@example.org", "ZOE@example.org")
	var members []list.Member
	if s.decode(&members, "members", "list", dev); len(members) != 0 {
		t.Errorf("got %v", members)
	}
}

func TestNamesThatNoHeaderPointsOutAreLeftOutWithAWarning(t *testing.T) {
	s := newSite(t)
	s.stdin = "Anne,Oslo,anne@example.org\nBart,,bart@example.org\n"
	s.complains(0, "does not say which column holds names", "members", "add", dev, "-f", "-")
	s.prints("anne@example.org\nBart <bart@example.org>\n", "members", "list", dev)
}

func TestABadLineChangesNothing(t *testing.T) {
	s := newSite(t)
	s.output("members", "add", dev, "anne@example.org")
	file := s.file("members.txt", "anne@example.org\n\nbart@example.org\ncris at example.org\n")
	for _, command := range []string{"add", "remove", "sync"} {
		s.complains(1, "members.txt: line 4: `cris at example.org` is not an address", "members", command, dev, "-f", file, "zoe@example.org")
		s.complains(1, "no such file", "members", command, dev, "-f", file+".gone", "zoe@example.org")
	}
	s.complains(1, "line 2: dev-owner@lists.test is one of the list's own", "members", "add", dev, "-f", s.file("f", "bart@example.org\ndev-owner@lists.test\n"))
	s.prints("anne@example.org\n", "members", "list", dev)
}

func TestAFailureInALaterBatchUndoesTheEarlierOnes(t *testing.T) {
	s := newSite(t)
	if _, err := testdb.Connect(t, s.database).Exec(t.Context(), `ALTER TABLE pepsi.member ADD CHECK (email < 'z')`); err != nil {
		t.Fatal(err)
	}
	s.stdin = manyMembers(6000)
	s.complains(1, "check constraint", "members", "add", dev, "-f", "-", "zoe@example.org")
	s.prints("", "members", "list", dev)
}

func TestSyncEmptiesAListOnlyWhenToldTo(t *testing.T) {
	s := newSite(t)
	s.output("members", "add", dev, "anne@example.org", "bart@example.org")
	s.prints("1 added, 1 removed, 1 already there\n", "members", "sync", dev, "bart@example.org", "cris@example.org")
	s.complains(0, "warning: standard input holds no address", "members", "add", dev, "-f", "-")
	s.complains(1, "--allow-empty", "members", "sync", dev, "-f", "-")
	s.prints("bart@example.org\ncris@example.org\n", "members", "list", dev)
	s.complains(0, "holds no address", "members", "sync", dev, "-f", "-", "--allow-empty")
	s.prints("", "members", "list", dev)
}

func TestAMembersSettingsShowInAListingThatReadsBack(t *testing.T) {
	s := newSite(t)
	s.output("members", "add", dev, "Anne <anne@example.org>")
	s.output("members", "add", dev, "--delivery-mode", "mime_digests", "--delivery-status", "by_user", "anne@example.org", "bart@example.org")
	s.prints("", "members", "set", dev, "anne@example.org", "moderation_action=hold")
	s.complains(1, "not among the owners", "members", "set", dev, "--role", "owner", "anne@example.org", "moderation_action=hold")
	s.complains(1, "unknown attribute", "members", "set", dev, "anne@example.org", "colour=red")

	s.stdin = "Anne <anne@example.org>  # moderation_action=hold\nbart@example.org  # delivery_mode=mime_digests delivery_status=by_user\n"
	s.prints(s.stdin, "members", "list", dev)
	s.prints("0 added, 0 removed, 2 already there\n", "members", "sync", dev, "-f", "-")

	var members []list.Member
	if s.decode(&members, "members", "list", dev); len(members) != 2 || members[0].Name != "Anne" || members[1].DeliveryMode != list.MIMEDigests {
		t.Errorf("got %+v", members)
	}
}

func TestAHundredThousandMembersLoadWithNoNoiseOffATerminal(t *testing.T) {
	s := newSite(t)
	s.stdin = manyMembers(100_000)
	s.prints("100000 added, 0 already there\n", "members", "add", dev, "-f", "-")
	if s.output("members", "list", dev) != s.stdin {
		t.Error("the list is not the file")
	}
}

func TestAnInterruptEndsTheWaitForInput(t *testing.T) {
	s := newSite(t)
	ctx, interrupt := context.WithCancel(t.Context())
	stdin, keyboard := io.Pipe()
	defer keyboard.Close()
	go func() {
		fmt.Fprintln(keyboard, "anne@example.org")
		interrupt()
	}()
	if status := listcmd.Program.Run(ctx, s.args("members", "add", dev, "-f", "-"), stdin, io.Discard, io.Discard); status != 1 {
		t.Errorf("it exits %d", status)
	}
	s.prints("", "members", "list", dev)
}
