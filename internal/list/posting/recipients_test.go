package posting

import (
	"fmt"
	"slices"
	"testing"

	"pepsi/internal/list"
)

func TestRecipientsComeBackAsTheyWereAddedAndEdited(t *testing.T) {
	var all Recipients
	var want []Recipient
	for n := range 10_000 { // several chunks
		r := Recipient{To: fmt.Sprintf(`"jörg %d"@example.org`, n), WantsListCopy: n%3 == 0}
		r.MemberID, r.Serial, r.Language = int64(n)<<(n%40), n%300, []string{"", "en", "pt_BR"}[n%3]
		m := list.Member{ID: r.MemberID, Address: r.To, Serial: r.Serial}
		m.Language, m.ReceiveListCopy = r.Language, r.WantsListCopy
		all.Add(m)
		want = append(want, r)
	}
	edited := all.Edit(func(r *Recipient) bool { r.Duplicate = true; return true }).Edit(func(r *Recipient) bool { return r.To == want[7].To })
	if !slices.Equal(slices.Collect(all.All), want) || all.Count() != len(want) {
		t.Error("the recipients have changed")
	}
	want[7].Duplicate = true
	if got := slices.Collect(edited.All); !slices.Equal(got, want[7:8]) {
		t.Errorf("the edits leave %d recipients: %.1v", len(got), got)
	}
}
