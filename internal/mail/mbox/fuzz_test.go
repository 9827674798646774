package mbox_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pepsi/internal/mail/mbox"
)

func FuzzReader(f *testing.F) {
	f.Add(fromAnn + "A: 1\n\n>From here\nFrom there\n\n" + fromAnn + "B: 2\r\n\r\nno end")
	f.Add("\uFEFF\nFrom ann at example.org  Mon Jan  5 09:00:00 MET DST 1998\nA: 1\n\n\n")
	f.Fuzz(func(t *testing.T, file string) {
		first, _ := read(file)
		first = slices.DeleteFunc(first, func(m mbox.Message) bool { return len(m.Raw) == 0 })
		var written strings.Builder
		w := mbox.NewWriter(&written)
		for _, m := range first {
			if err := w.Write(m.Sender, m.Date, bytes.NewReader(m.Raw)); err != nil {
				t.Fatal(err)
			}
		}
		flushErr := w.Flush()
		if second, err := read(written.String()); flushErr != nil || err != nil || !slices.Equal(texts(first), texts(second)) {
			t.Errorf("%q is written as %q, which reads as %q, %v", texts(first), written.String(), texts(second), err)
		}
	})
}
