package relay

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"pepsi/internal/config"
	"pepsi/internal/mail/dsn"
	"pepsi/internal/mail/mx"
	"pepsi/internal/mail/smtpclient"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// Smarthost is pepsi-stage-relay-to-smarthost.
var Smarthost = &stage.Program{
	Name:    "pepsi-stage-relay-to-smarthost",
	Summary: "hand mail to one SMTP server",
	New:     newSmarthost,
}

// MTAPrefix begins the name of each section that describes a smarthost.
const MTAPrefix = "pepsi-stage-relay-to-smarthost-mta-"

// An MTA is where a smarthost listens.
type MTA struct {
	Host string // a canonical name, or an IP address
	Port int
}

// ReadMTA reads a smarthost's section.
func ReadMTA(s *config.Section) MTA {
	defer s.RefuseRest()
	return MTA{
		Host: config.Need(s, "HOST", "the server's name or IP address", host),
		Port: config.Get(s, "PORT", "25", config.Port),
	}
}

func host(text string) (string, error) {
	if name, port, err := net.SplitHostPort(text); err == nil {
		return "", fmt.Errorf("%#q has a port; write HOST = %s and PORT = %s", text, name, port)
	}
	text = strings.Trim(text, "[]") // Postfix's way to say "no MX look-up", and there is none here
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.Unmap().String(), nil
	}
	return config.Domain(text)
}

type smarthost struct {
	smtpExit
	destination smtpclient.Destination
}

func newSmarthost(s *stage.Section) stage.Stage {
	var mta MTA
	name := strings.ToLower(config.Need(s.Section, "MTA", "the NAME of a section ["+MTAPrefix+"NAME]", config.Text))
	for _, described := range s.Pipeline.Sections(MTAPrefix) {
		if described.Name == MTAPrefix+name {
			mta = ReadMTA(described)
		}
	}
	if name != "" && mta.Port == 0 {
		s.Faultf("MTA", "there is no section [%s%s]; add it, with HOST and PORT", MTAPrefix, name)
	}
	s.Exit = net.JoinHostPort(mta.Host, strconv.Itoa(mta.Port))
	resolver := mx.NewResolver(s.Pipeline.DNSServer)
	const avoidSelf = false // an MTA on this host may well have our name
	return smarthost{readSMTPExit(s, "20", avoidSelf), smtpclient.Destination{
		Key:   name,
		Hosts: func(ctx context.Context) ([]smtpclient.Host, error) { return resolver.Host(ctx, mta.Host, mta.Port) },
	}}
}

func (s smarthost) Step(ctx context.Context, job *stage.Job) (queue.Outcome, error) {
	return s.deliver(ctx, job, func() []smtpclient.Result {
		results := s.send(ctx, job, s.destination, job.BeforeDelivery)
		for i, r := range results {
			if cause, ok := aboutUs[r.Status]; ok {
				job.Log.Warn("deferred: "+cause, "to", job.To[i], "reply", r.Diagnostic)
				results[i].Action, results[i].Status = dsn.Delayed, "4"+r.Status[1:]
			}
		}
		return results
	}), nil
}

// These replies from Exchange say nothing about the recipient, so the mail waits for the operator or for time.
var aboutUs = map[string]string{
	"5.7.64":  "no connector in Exchange matches this host",
	"4.7.500": "Exchange is throttling this host",
}
