package relay

import (
	"context"
	"time"

	"pepsi/internal/config"
	"pepsi/internal/mail/address"
	"pepsi/internal/mail/dsn"
	"pepsi/internal/mail/mx"
	"pepsi/internal/mail/smtpclient"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// Internet is pepsi-stage-relay-to-internet.
var Internet = &stage.Program{
	Name:    "pepsi-stage-relay-to-internet",
	Summary: "deliver mail to the mail exchangers of its recipients",
	New:     newInternet,
}

type internet struct {
	smtpExit
	resolver *mx.Resolver
	self     string
	port     int
	turns    *turns
}

func newInternet(s *stage.Section) stage.Stage {
	s.Exit = "the mail exchangers of the recipient's domain"
	e := readSMTPExit(s, "10", true)
	return internet{
		smtpExit: e,
		resolver: mx.NewResolver(s.Pipeline.DNSServer),
		self:     s.Pipeline.Ingress.Hostname,
		port:     config.Get(s.Section, "PORT", "25", config.Port),
		turns:    newTurns(e.connections, 5*time.Second),
	}
}

func (n internet) Step(ctx context.Context, job *stage.Job) (queue.Outcome, error) {
	// Each domain gets a row before any gets the mail, so that one which is
	// slow neither holds up the others nor leaves their delivery unrecorded.
	groups := queue.Split(job.Message, func(i int) string { return address.Domain(job.To[i]) })
	if len(groups) > 1 {
		rows := make([]queue.Message, len(groups))
		for i, group := range groups {
			rows[i] = group.Pause(0, "")
		}
		return queue.Divide(rows...), nil
	}

	domain := groups[0].Key
	if domain == "" {
		return job.Report(ctx, job.ForAll(dsn.Result{Action: dsn.Failed, Status: "5.1.3", Diagnostic: "the address has no domain"})), nil
	}
	leave, ok := n.turns.take(ctx, domain)
	if !ok {
		return postpone(ctx, job, "every connection to "+domain+" is busy"), nil
	}
	defer leave()
	exchangers := smtpclient.Destination{
		Key: domain,
		Hosts: func(ctx context.Context) ([]smtpclient.Host, error) {
			return n.resolver.Exchangers(ctx, domain, n.port, n.self)
		},
	}
	beforeDot := func(ctx context.Context) error { return job.BeforeDeliveryTo(ctx, domain) }
	return n.deliver(ctx, job, func() []smtpclient.Result { return n.send(ctx, job, exchangers, beforeDot) }), nil
}

// postpone defers a message that has not been tried. That is no attempt, and its
// wait stays short: it grows a little with age, so that a backlog does not churn.
func postpone(ctx context.Context, job *stage.Job, reason string) queue.Outcome {
	untried := *job
	untried.Attempts = min(int(time.Since(job.Created).Minutes()), 2)
	outcome := untried.Defer(ctx, reason)
	if outcome.Row.Status == queue.Paused {
		outcome.Row.Attempts = job.Attempts
	}
	return outcome
}
