package listcmd

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/spf13/pflag"

	"pepsi/internal/cli"
	"pepsi/internal/list"
	"pepsi/internal/list/subscribe"
	"pepsi/internal/mail/message"
)

func addMembers(flags *pflag.FlagSet) cli.Run {
	c := rosterOptions(flags)
	enrolment := enrolmentOptions(flags, c)
	return onList(func(ctx context.Context, s *session, l *list.List) error {
		e, err := enrolment(ctx, s, l)
		if err != nil {
			return err
		}
		var tally list.Tally
		err = c.apply(ctx, s, l, addressesOf(e.People), subscribe.Joining, func(tx pgx.Tx) (err error) {
			tally, err = s.enrol(ctx, tx, l, e, list.AddMembers)
			return err
		})
		if err != nil {
			return err
		}
		return s.sayf("%d added, %d already there", tally.Added, tally.Unchanged)
	})
}

func syncMembers(flags *pflag.FlagSet) cli.Run {
	c := rosterOptions(flags)
	enrolment := enrolmentOptions(flags, c)
	allowEmpty := flags.Bool("allow-empty", false, "remove everyone if the file holds no address")
	dryRun := flags.Bool("dry-run", false, "print who would be added and removed, and change nothing")
	return onList(func(ctx context.Context, s *session, l *list.List) error {
		e, err := enrolment(ctx, s, l)
		switch {
		case err != nil:
			return err
		case len(e.People) == 0 && !*allowEmpty:
			return unchanged(fmt.Errorf("that would remove all %ss of %s; to do so, give --allow-empty", e.Role, l.PostingAddress()))
		case *dryRun:
			return previewSync(ctx, s, l, e)
		}
		var tally list.Tally
		err = c.apply(ctx, s, l, addressesOf(e.People), subscribe.Syncing, func(tx pgx.Tx) (err error) {
			tally, err = s.enrol(ctx, tx, l, e, list.SyncMembers)
			return err
		})
		if err != nil {
			return err
		}
		return s.sayf("%d added, %d removed, %d already there", tally.Added, tally.Removed, tally.Unchanged)
	})
}

func previewSync(ctx context.Context, s *session, l *list.List, e list.Enrolment) error {
	d, err := list.CompareMembers(ctx, s.db, l, e.Role, addressesOf(e.People))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(s.Stdout)
	for _, addr := range d.Missing {
		fmt.Fprintln(out, "add", addr)
	}
	for _, m := range d.Others {
		fmt.Fprintln(out, "remove", m.Address)
	}
	fmt.Fprintf(out, "%d to add, %d to remove, %d already there; nothing was changed\n", len(d.Missing), len(d.Others), len(d.Named))
	return out.Flush()
}

// enrolmentOptions declares the options that add and sync share, and returns what reads them.
func enrolmentOptions(flags *pflag.FlagSet, c rosterChange) func(context.Context, *session, *list.List) (list.Enrolment, error) {
	mode := flags.String("delivery-mode", "", "give new members this `MODE`: regular, plaintext_digests, mime_digests or summary_digests")
	status := flags.String("delivery-status", "", "give new members this `STATUS`: enabled, by_user, by_bounces, by_moderator or unknown")
	return func(ctx context.Context, s *session, l *list.List) (list.Enrolment, error) {
		settings, err := list.ParseMemberSettings([]list.Change{{Name: "delivery_mode", Value: *mode}, {Name: "delivery_status", Value: *status}})
		if err != nil {
			return list.Enrolment{}, cli.Misusef("%w", err)
		}
		people, err := s.people(ctx, *c.files, l.CheckMember)
		return list.Enrolment{Role: *c.role, People: people, Settings: settings}, err
	}
}

// manyMembers is where a change takes long enough to show progress.
const manyMembers = 5000

type enroller func(context.Context, pgx.Tx, *list.List, list.Enrolment) (list.Tally, error)

func (s *session) enrol(ctx context.Context, tx pgx.Tx, l *list.List, e list.Enrolment, change enroller) (list.Tally, error) {
	if len(e.People) > manyMembers {
		bar := s.newProgress()
		defer bar.clear()
		e.Progress = func(done, total int) { bar.show("", done, total) }
		e.Progress(0, len(e.People))
	}
	return change(ctx, tx, l, e)
}

// maxAbsent bounds the addresses that a warning names.
const maxAbsent = 20

func removeMembers(flags *pflag.FlagSet) cli.Run {
	c := rosterOptions(flags)
	return onList(func(ctx context.Context, s *session, l *list.List) error {
		people, err := s.people(ctx, *c.files, func(message.Mailbox) error { return nil })
		if err != nil {
			return err
		}
		var tally list.Tally
		var absent []string
		addresses := addressesOf(people)
		err = c.apply(ctx, s, l, addresses, subscribe.Leaving, func(tx pgx.Tx) (err error) {
			tally, absent, err = list.RemoveMembers(ctx, tx, l, *c.role, addresses)
			return err
		})
		if err != nil {
			return err
		}
		if len(absent) > maxAbsent {
			absent = append(absent[:maxAbsent], "...")
		}
		if len(absent) > 0 {
			s.Warnf("not among the %ss: %s", *c.role, strings.Join(absent, ", "))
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
