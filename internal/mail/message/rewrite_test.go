package message

import (
	"bytes"
	"strings"
	"testing"
)

func TestRewriteTouchesOnlyChangedFields(t *testing.T) {
	h := ParseHeader([]byte("A:  kept\r\n\tso\r\nB: x\r\nC:\r\nB: one x\r\n"))
	changed := h.Rewrite(func(_, value string) string { return strings.ReplaceAll(value, "x", "") })
	if got := string(h.Bytes()); !changed || got != "A:  kept\r\n\tso\r\nC:\r\nB: one\r\n" {
		t.Errorf("got %v and %q", changed, got)
	}
}

func TestSetDecodedKeepsEveryByte(t *testing.T) {
	for _, encoding := range []string{"7bit", "8bit", "base64", "quoted-printable"} {
		for _, data := range []string{"", "plain\r\n", "--b\r\n", "\xff\x00=41 \r\nno end"} {
			p := parse(t, []byte("Content-Transfer-Encoding: "+encoding+"\r\n\r\nold\r\n"))
			p.SetDecoded([]byte(data))
			if got := parse(t, p.Bytes()); string(got.Decoded()) != data || mightDelimit(got.Body()) {
				t.Errorf("%q in %s is written as %q", data, encoding, p.Bytes())
			}
		}
	}
}

func TestRewrittenFrameOutlastsThePartsInIt(t *testing.T) {
	p := parse(t, []byte("Content-Type: multipart/mixed; boundary=b\r\n\r\nx1\r\n--b\r\n\r\nx2\r\n--b--\r\nx3\r\n"))
	p.RewriteFrame(func(text []byte) []byte { return bytes.TrimPrefix(text, []byte("x")) })
	if got := string(p.Body()); got != "1\r\n--b\r\n\r\nx2\r\n--b--\r\n3\r\n" {
		t.Errorf("got %q", got)
	}
	p.Children = nil
	if got := string(p.Body()); got != "1\r\n--b--\r\n3\r\n" {
		t.Errorf("with no parts, got %q", got)
	}
}
