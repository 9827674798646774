package listcmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/pflag"

	"pepsi/internal/cli"
	"pepsi/internal/list"
	"pepsi/internal/mail/message"
)

func addMembers(flags *pflag.FlagSet) cli.Run {
	enrolment := enrolmentOptions(flags)
	return onList(func(ctx context.Context, s *session, l *list.List) error {
		e, err := enrolment(ctx, s, l)
		if err != nil {
			return err
		}
		tally, err := s.enrol(ctx, l, e, list.AddMembers)
		if err != nil {
			return err
		}
		return s.sayf("%d added, %d already there", tally.Added, tally.Unchanged)
	})
}

func syncMembers(flags *pflag.FlagSet) cli.Run {
	enrolment := enrolmentOptions(flags)
	allowEmpty := flags.Bool("allow-empty", false, "remove everyone if the file holds no address")
	return onList(func(ctx context.Context, s *session, l *list.List) error {
		e, err := enrolment(ctx, s, l)
		if err != nil {
			return err
		}
		if len(e.People) == 0 && !*allowEmpty {
			return unchanged(fmt.Errorf("that would remove all %ss of %s; to do so, give --allow-empty", e.Role, l.PostingAddress()))
		}
		tally, err := s.enrol(ctx, l, e, list.SyncMembers)
		if err != nil {
			return err
		}
		return s.sayf("%d added, %d removed, %d already there", tally.Added, tally.Removed, tally.Unchanged)
	})
}

// enrolmentOptions declares the options that add and sync share, and returns what reads them.
func enrolmentOptions(flags *pflag.FlagSet) func(context.Context, *session, *list.List) (list.Enrolment, error) {
	role, files := roleOption(flags), fileOption(flags)
	mode := flags.String("delivery-mode", "", "give new members this `MODE`: regular, plaintext_digests, mime_digests or summary_digests")
	status := flags.String("delivery-status", "", "give new members this `STATUS`: enabled, by_user, by_bounces, by_moderator or unknown")
	return func(ctx context.Context, s *session, l *list.List) (list.Enrolment, error) {
		settings, err := list.ParseMemberSettings([]list.Change{{Name: "delivery_mode", Value: *mode}, {Name: "delivery_status", Value: *status}})
		if err != nil {
			return list.Enrolment{}, cli.Misusef("%w", err)
		}
		people, err := s.people(ctx, *files, l.CheckMember)
		return list.Enrolment{Role: *role, People: people, Settings: settings}, err
	}
}

// manyMembers is where a change takes long enough to show progress.
const manyMembers = 5000

type enroller func(context.Context, pgx.Tx, *list.List, list.Enrolment) (list.Tally, error)

func (s *session) enrol(ctx context.Context, l *list.List, e list.Enrolment, change enroller) (tally list.Tally, err error) {
	if len(e.People) > manyMembers && cli.IsTerminal(s.Stderr) {
		bar := progressbar.NewOptions(len(e.People), progressbar.OptionSetWriter(s.Stderr), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
		// A bar that cannot be drawn is no reason to stop.
		defer func() { _ = bar.Clear() }()
		e.Progress = func(done, total int) {
			bar.ChangeMax(total)
			_ = bar.Set(done)
		}
	}
	err = pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) (err error) {
		tally, err = change(ctx, tx, l, e)
		return err
	})
	return tally, err
}

// maxAbsent bounds the addresses that a warning names.
const maxAbsent = 20

func removeMembers(flags *pflag.FlagSet) cli.Run {
	role, files := roleOption(flags), fileOption(flags)
	return onList(func(ctx context.Context, s *session, l *list.List) error {
		people, err := s.people(ctx, *files, func(message.Mailbox) error { return nil })
		if err != nil {
			return err
		}
		addresses := make([]string, len(people))
		for i, person := range people {
			addresses[i] = person.Address
		}
		tally, absent, err := list.RemoveMembers(ctx, s.db, l, *role, addresses)
		if err != nil {
			return err
		}
		if len(absent) > maxAbsent {
			absent = append(absent[:maxAbsent], "...")
		}
		if len(absent) > 0 {
			s.Warnf("not among the %ss: %s", *role, strings.Join(absent, ", "))
		}
		return s.sayf("%d removed, %d not there", tally.Removed, tally.Unchanged)
	})
}

func roleOption(flags *pflag.FlagSet) *string {
	role := list.RoleMember
	flags.Func("role", "act on this `ROLE`: member (the default), owner, moderator or nonmember", func(text string) (err error) {
		role, err = list.ParseRole(text)
		return err
	})
	return &role
}
