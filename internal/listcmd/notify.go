package listcmd

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/spf13/pflag"

	"pepsi/internal/cli"
	"pepsi/internal/database"
	"pepsi/internal/list"
	"pepsi/internal/list/notice"
	"pepsi/internal/list/subscribe"
)

// A rosterChange is what add, remove and sync have in common.
type rosterChange struct {
	role   *string
	files  *[]string
	notify *bool
}

func rosterOptions(flags *pflag.FlagSet) rosterChange {
	return rosterChange{roleOption(flags), fileOption(flags), flags.Bool("notify", false, "send the list's welcome, goodbye and owners' notices")}
}

// A turnover picks those who join and those who leave, from how the roster differs from the people given.
type turnover func(list.Difference) (joining []string, leaving []list.Member)

// apply makes a change in one transaction which, with --notify, also queues its notices.
func (c rosterChange) apply(ctx context.Context, s *session, l *list.List, addresses []string, who turnover, change func(pgx.Tx) error) error {
	switch {
	case !*c.notify:
		return pgx.BeginFunc(ctx, s.db, change)
	case *c.role != list.RoleMember:
		return cli.Misusef("--notify is for members: a list has no notices for %ss", *c.role)
	}
	err := s.atDesk(ctx, l, func(tx pgx.Tx, desk subscribe.Desk) error {
		if err := list.LockRoster(ctx, tx, l); err != nil {
			return err
		}
		before, err := list.CompareMembers(ctx, tx, l, list.RoleMember, addresses)
		if err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		joining, left := who(before)
		joined, err := membersAmong(ctx, tx, l, joining)
		if err != nil {
			return err
		}
		if err := tellEach(ctx, tx, desk, joined, desk.Joined, l.SendWelcomeMessage); err != nil {
			return err
		}
		return tellEach(ctx, tx, desk, left, desk.Left, l.SendGoodbyeMessage)
	})
	if err != nil {
		return unchanged(err)
	}
	return nil
}

// noticeBatch bounds the size of a statement.
const noticeBatch = 1000

func tellEach(ctx context.Context, tx pgx.Tx, desk subscribe.Desk, members []list.Member, about func(list.Member, bool) []notice.Notice, greet bool) error {
	for some := range slices.Chunk(members, noticeBatch) {
		var notices []notice.Notice
		for _, m := range some {
			notices = append(notices, about(m, greet)...)
		}
		if err := desk.Send(ctx, tx, notices...); err != nil {
			return err
		}
	}
	return nil
}

func membersAmong(ctx context.Context, q database.Querier, l *list.List, addresses []string) ([]list.Member, error) {
	roles, err := list.Memberships(ctx, q, l, addresses)
	return slices.DeleteFunc(roles, func(m list.Member) bool { return m.Role != list.RoleMember }), err
}
