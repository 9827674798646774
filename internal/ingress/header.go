package ingress

import (
	"strings"
	"time"

	"pepsi/internal/config"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/message"
)

const maxHeader = 1 << 20

// stamp returns a header with our Received field, and without what its client had no right to say.
func (p *policy) stamp(raw []byte, e *envelope) []byte {
	header := message.ParseHeader(raw)
	if !e.client.Authenticated {
		header.Del("X-Pepsi-List-Hops")
	}
	if e.client.standing != config.Front {
		dropResultsOf(p.Hostname, header)
	}
	header.Prepend("Received", p.received(e))
	return header.Bytes()
}

// received words the trace of RFC 5321 4.4. It is ASCII, so that it never makes a message need SMTPUTF8.
func (p *policy) received(e *envelope) string {
	from := e.client.Helo
	if ip := e.client.IP; ip.Is4() {
		from += " ([" + ip.String() + "])"
	} else if ip.Is6() {
		from += " ([IPv6:" + ip.String() + "])"
	}
	var recipient string
	// Naming one of several would give away a blind copy.
	if to := address.ForWire(e.to[0]); len(e.to) == 1 && address.IsASCII(to) {
		recipient = "\r\n\tfor <" + to + ">"
	}
	return "from " + from + "\r\n\tby " + p.Hostname + " (Pepsi) with " + protocol(p.listener.LMTP, e.utf8) +
		recipient + ";\r\n\t" + time.Now().Format(time.RFC1123Z)
}

// protocol returns a name from RFC 3848 or RFC 6531 4.3.
func protocol(lmtp, utf8 bool) string {
	switch {
	case lmtp && utf8:
		return "UTF8LMTP"
	case lmtp:
		return "LMTP"
	case utf8:
		return "UTF8SMTP"
	}
	return "ESMTP"
}

// dropResultsOf removes the Authentication-Results that claim to be a host's (RFC 8601 5).
func dropResultsOf(host string, header *message.Header) {
	const field = "Authentication-Results"
	values := header.Values(field)
	header.DelFunc(func(name string) bool {
		if !strings.EqualFold(name, field) {
			return false
		}
		author := authservID(values[0])
		values = values[1:]
		return address.CanonicalDomain(author) == host
	})
}

// authservID returns the name that opens an Authentication-Results value, after any comments.
func authservID(value string) string {
	var name strings.Builder
	depth, escaped := 0, false
	for _, r := range value {
		switch {
		case r == '\\' && !escaped:
			escaped = true
			continue
		case depth > 0 && (escaped || r != '(' && r != ')'):
		case r > ' ' && !strings.ContainsRune(`()";/`, r):
			name.WriteRune(r)
		case name.Len() > 0:
			return name.String()
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		}
		escaped = false
	}
	return name.String()
}
