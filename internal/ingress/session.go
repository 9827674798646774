package ingress

import (
	"context"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"sync"

	"github.com/emersion/go-smtp"

	"pepsi/internal/mail/address"
	"pepsi/internal/queue"
)

// A session answers one connection's MAIL, RCPT and DATA. go-smtp does the rest of the protocol.
type session struct {
	policy *policy
	store  *store
	log    *slog.Logger
	conn   *conn
	client client

	server *smtp.Server // this connection's alone, since its limits change
	dialog *smtp.Conn

	mu       sync.Mutex // with BDAT, Data runs beside the other methods
	envelope *envelope  // nil between transactions
}

func newSession(accepted net.Conn, policy *policy, store *store, log *slog.Logger) *session {
	s := &session{policy: policy, store: store, conn: newConn(accepted, policy.Timeout)}
	s.client.Listener = policy.listener.Name
	s.client.IP, s.client.standing = policy.identify(accepted.RemoteAddr())
	s.log = log.With("listener", s.client.Listener, "client", s.client.IP)
	return s
}

// serve returns when the connection has ended, which the end of ctx hastens.
func (s *session) serve(ctx context.Context) {
	defer context.AfterFunc(ctx, s.conn.stop)()

	s.server = smtp.NewServer(s)
	s.server.Domain = s.policy.Hostname
	s.server.LMTP = s.policy.listener.LMTP
	s.server.EnableSMTPUTF8, s.server.EnableDSN = true, true
	s.server.MaxRecipients, s.server.MaxMessageBytes = s.policy.MaxRecipients, s.policy.MaxMessageSize
	s.server.MaxLineLength = 0 // it would apply to the message too
	s.server.ErrorLog = panicLog{slog.NewLogLogger(s.log.Handler(), slog.LevelError), s.conn}

	_ = s.server.Serve(&single{Conn: s.conn})         // starts the dialogue, then finds no second connection
	_ = s.server.Shutdown(context.WithoutCancel(ctx)) // waits for the dialogue
}

// A panicLog takes the panics that go-smtp recovers from. It leaves out those that
// any client can cause, since the library runs whatever followed QUIT in its buffer.
type panicLog struct {
	*log.Logger
	conn *conn
}

func (l panicLog) Printf(format string, args ...any) {
	if !l.conn.overrun.Load() {
		l.Logger.Printf(format, args...)
	}
}

// NewSession is called at the client's greeting.
func (s *session) NewSession(dialog *smtp.Conn) (smtp.Session, error) {
	if s.conn.closed.Load() {
		return nil, net.ErrClosed
	}
	s.dialog = dialog
	return s, nil
}

func (s *session) Mail(path string, options *smtp.MailOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	from := requote(path)
	if err := s.admit(from, options); err != nil {
		return s.refuse("sender refused", err, "from", from)
	}
	client := s.client
	client.Helo = cleanHelo(s.dialog.Hostname())
	client.Authenticated = s.policy.authenticates(client.standing, from)
	s.envelope = newEnvelope(client, from, options)
	s.conn.busy.Store(true)
	// The library has announced the limit and checked SIZE. The spool keeps it
	// from here, since the library refuses a message of exactly that size.
	s.server.MaxMessageBytes = 0
	return nil
}

func (s *session) admit(from string, options *smtp.MailOptions) error {
	// The library would keep the recipients, which were accepted for another sender.
	if s.envelope != nil {
		return errNestedMail
	}
	if err := address.Check(from); err != nil && from != "" {
		return errBadSender(err)
	}
	if len(options.EnvelopeID) > maxParameter {
		return errLongParameter
	}
	ctx, cancel := context.WithTimeout(context.Background(), databaseTimeout)
	defer cancel()
	limit, err := s.policy.gauge.Admit(ctx, 1, int(options.Size))
	if limit != "" {
		s.log.Warn("the queue is at a limit", "limit", limit)
		return errQueueFull
	}
	return err
}

func (s *session) Rcpt(path string, options *smtp.RcptOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), databaseTimeout)
	defer cancel()
	recipient := requote(path)
	destination, err := s.policy.destination(ctx, recipient, s.envelope.client.Authenticated)
	if len(options.OriginalRecipient) > maxParameter {
		err = errLongParameter
	}
	if err != nil {
		return s.refuse("recipient refused", err, "from", s.envelope.from, "to", recipient)
	}
	s.envelope.add(recipient, destination, options)
	return nil
}

func (s *session) Data(r io.Reader) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	spool := spool{limit: s.policy.MaxMessageSize}
	defer spool.close()
	if _, err := io.Copy(&spool, contentReader{r, s.conn}); err != nil || s.envelope == nil {
		return s.refuse("message abandoned", errIncomplete, "size", spool.size)
	}
	id, err := s.enqueue(&spool, isChunked(r))
	if err != nil {
		return s.refuse("message refused", err, "from", s.envelope.from, "size", spool.size)
	}
	s.log.Info("queued", "id", id, "from", s.envelope.from, "recipients", len(s.envelope.to), "size", spool.size)
	return queued(id)
}

// LMTPData gives every recipient the same reply, as they share one row.
func (s *session) LMTPData(r io.Reader, _ smtp.StatusCollector) error { return s.Data(r) }

func (s *session) enqueue(spool *spool, chunked bool) (id int64, err error) {
	if spool.err != nil {
		return 0, spool.err
	}
	ctx, cancel := context.WithTimeout(context.Background(), databaseTimeout)
	defer cancel()
	release, err := s.store.reserve(ctx, spool.size)
	if err != nil {
		return 0, err
	}
	defer release()

	raw, err := spool.bytes()
	if err != nil {
		return 0, err
	}
	if !chunked {
		raw = unstuffAfterLF(raw)
	}
	content := queue.NewContent(raw)
	if len(content.Header) > maxHeader {
		return 0, errLargeHeader
	}
	s.envelope.client.Size = spool.size
	content.Header = s.policy.stamp(content.Header, s.envelope)
	return s.store.insert(s.envelope.message(s.policy.FirstStage, content))
}

func (s *session) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.envelope = nil
	s.conn.busy.Store(false)
	s.server.MaxMessageBytes = s.policy.MaxMessageSize
}

func (s *session) Logout() error {
	s.Reset()
	return nil
}

// refuse logs an error and returns its reply. An error that is no reply is our
// own fault: the library would make it permanent, and show it to the client.
func (s *session) refuse(event string, err error, details ...any) error {
	if refusal, ok := errors.AsType[*smtp.SMTPError](err); ok {
		s.log.Info(event, append(details, "code", refusal.Code, "reason", refusal.Message)...)
		return refusal
	}
	s.log.Error("cannot take mail", append(details, "error", err)...)
	return errLocal
}
