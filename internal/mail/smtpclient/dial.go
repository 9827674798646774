package smtpclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"pepsi/internal/mail/address"
)

// extensions are what a server offers in its reply to EHLO.
type extensions struct {
	pipelining, startTLS, size, eightBit, utf8, dsn bool

	maxSize int64 // zero if the server names no limit
}

func parseExtensions(ehlo reply) (offers extensions) {
	for _, line := range ehlo.lines[1:] {
		switch keyword, value, _ := strings.Cut(strings.ToUpper(line), " "); keyword {
		case "PIPELINING":
			offers.pipelining = true
		case "STARTTLS":
			offers.startTLS = true
		case "8BITMIME":
			offers.eightBit = true
		case "SMTPUTF8":
			offers.utf8 = true
		case "DSN":
			offers.dsn = true
		case "SIZE":
			offers.size = true
			offers.maxSize, _ = strconv.ParseInt(value, 10, 64)
		}
	}
	return offers
}

// dial opens a session with the best of the destination's hosts that will have one.
func (o Options) dial(ctx context.Context, to Destination) (*conn, error) {
	hosts, err := to.Hosts(ctx)
	if _, final := errors.AsType[*Refusal](err); final {
		return nil, err
	}
	if err != nil {
		return nil, deferf(statusNoDirectory, "%v", err)
	}
	if len(hosts) == 0 {
		return nil, deferf(statusNoDirectory, "%s has no host", to.Key)
	}
	return o.dialFirst(ctx, hosts, nil)
}

// dialFirst tries the hosts in turn. If none will do, it returns the most
// telling of their faults and the earlier one: the first that a server put into
// words, or else the first. Hosts after this one would send the mail back here.
func (o Options) dialFirst(ctx context.Context, hosts []Host, fault error) (*conn, error) {
	for i, host := range hosts {
		c, err := o.open(ctx, host, true)
		if errors.Is(err, errHandshake) {
			c, err = o.open(ctx, host, false)
		}
		if err == nil {
			c.fallbacks = hosts[i+1:]
			return c, nil
		}
		if _, isSelf := errors.AsType[*Refusal](err); isSelf {
			return nil, cmp.Or(fault, err) // a better host may yet come back
		}
		if fault == nil || isReply(err) && !isReply(fault) {
			fault = err
		}
	}
	return nil, fault
}

func isReply(err error) bool {
	d, ok := errors.AsType[*deferral](err)
	return ok && d.remote != ""
}

var errHandshake = errors.New("the TLS handshake failed")

// open connects to one host and brings the session to where MAIL may be sent.
// A refusal up to there is about us or the host, so even a 5xx only defers.
func (o Options) open(ctx context.Context, host Host, tryTLS bool) (*conn, error) {
	dialer := net.Dialer{Timeout: o.ConnectTimeout, KeepAlive: -1}
	socket, err := dialer.DialContext(ctx, "tcp", host.Addr)
	if err != nil {
		return nil, deferf(statusNoAnswer, "cannot connect to %v: %v", host, cause(err))
	}
	defer context.AfterFunc(ctx, func() { socket.Close() })()

	c := &conn{host: host, socket: socket, timeout: o.Timeout}
	c.speakOver(socket)
	c.welcome(c.read(c.timeout))
	c.hello(o.Hostname)
	if o.AvoidSelf && slices.Contains(c.names, address.CanonicalDomain(o.Hostname)) {
		c.quit()
		return nil, &Refusal{Status: statusLoop, Reason: fmt.Sprintf("the mail would loop: %v is this host, %s", host, o.Hostname)}
	}
	if c.err == nil && tryTLS && c.offers.startTLS {
		if c.startTLS(o.Hostname); c.err != nil && !isReply(c.err) {
			return nil, errHandshake
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	return c, nil
}

// hello says EHLO, or HELO to a server that does not know it (RFC 5321 3.2).
func (c *conn) hello(name string) {
	c.offers = extensions{}
	r := c.call("EHLO " + name)
	if r.positive() {
		c.offers = parseExtensions(r)
	} else if r.permanent() {
		r = c.call("HELO " + name)
	}
	c.welcome(r)
}

// welcome takes a reply in which the server names itself (RFC 5321 4.2, 4.1.1.1).
func (c *conn) welcome(r reply) {
	if !r.positive() {
		c.giveUp(r)
		return
	}
	name, _, _ := strings.Cut(r.lines[0], " ")
	c.names = append(c.names, address.CanonicalDomain(name))
}

// startTLS upgrades the session unless the server declines (RFC 3207). The
// alternative is plain text, so any certificate and version will do (RFC 7435).
func (c *conn) startTLS(name string) {
	if !c.call("STARTTLS").positive() {
		return
	}
	secure := tls.Client(c.socket, &tls.Config{ServerName: c.host.Name, InsecureSkipVerify: true, MinVersion: tls.VersionTLS10})
	_ = secure.SetDeadline(time.Now().Add(c.timeout)) // if the socket is closed, the handshake says so
	c.check(secure.Handshake())
	c.speakOver(secure)
	c.hello(name)
}
