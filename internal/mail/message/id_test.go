package message_test

import (
	"testing"

	"pepsi/internal/mail/message"
)

var headersWithIDs = map[string]string{
	"Message-ID: <a@b>\r\n":                                 "a@b",
	"To: x\r\nmessage-id :\r\n <a@b> (x)\r\nSubject: <c@d>": "a@b",
	"Message-ID: a@b\r\nSubject: <c@d>\r\n":                 "a@b",
	"Message-ID: [a@b]\r\nMessage-ID: <c@d>\r\n":            "a@b",
	"Message-ID: <a@[192.0.2.1]>":                           "a@[192.0.2.1]",
	"Message-ID:\r\nReferences: <a@b>\r\n":                  "",
	"Message-IDs: <a@b>\r\nX: y\r\n Message-ID: <a@b>\r\n":  "",
}

func TestFindID(t *testing.T) {
	for header, want := range headersWithIDs {
		if got := message.FindID([]byte(header)); got != want {
			t.Errorf("FindID(%q) = %q, want %q", header, got, want)
		}
	}
}

func FuzzFindIDAgreesWithTheParser(f *testing.F) {
	for header := range headersWithIDs {
		f.Add([]byte(header))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		message.FindID(raw)
		header, _ := message.Split(message.Normalize(raw))
		if got, want := message.FindID(header), message.BareID(message.ParseHeader(header).Get("Message-ID")); got != want {
			t.Errorf("FindID(%q) = %q, want %q", header, got, want)
		}
	})
}
