package queuecmd

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/pflag"

	"pepsi/internal/cli"
	"pepsi/internal/config"
	"pepsi/internal/mail/address"
	"pepsi/internal/queue"
	"pepsi/internal/stage"
)

// change returns a command that applies one of the queue's changes. One that has a question asks first.
func change(done string, apply func(*queue.Queue, context.Context, queue.Filter) (int64, error), question string) func(*pflag.FlagSet) cli.Run {
	return func(flags *pflag.FlagSet) cli.Run {
		all := flags.Bool("all", false, "every message in the queue")
		return selecting(flags, func(ctx context.Context, s session, f queue.Filter) error {
			if !*all && f.IDs == nil && f.Stage == "" && f.Status == "" && f.From == nil && f.To == nil {
				return cli.Misusef("say which messages: by id, with --stage, --status, --from or --to, or with --all")
			}
			byStage, err := s.queue.Stats(ctx, f)
			if err != nil {
				return err
			}
			found := sum(byStage)
			if atRest := found.Pending + found.Paused + found.Failed; question != "" && atRest > 0 {
				if err := s.Confirm(ctx, fmt.Sprintf("%s %s?", question, messages(atRest))); err != nil {
					return err
				}
			}
			count, err := apply(s.queue, ctx, f)
			if err != nil {
				return err
			}
			fmt.Fprintln(s.Stdout, messages(count), done)
			if found.Running > 0 {
				s.Warnf("left alone while running: %s", messages(found.Running))
			}
			if named := len(slices.Compact(slices.Sorted(slices.Values(f.IDs)))); count < int64(named) {
				return fmt.Errorf("%s not %s: not in the queue, or not in a state to be; see pepsi-queue list", messages(int64(named)-count), done)
			}
			return nil
		})
	}
}

func messages(count int64) string { return english.Plural(int(count), "message", "") }

func claim(ctx context.Context, s session) error { return s.queue.ClaimByHand(ctx, s.ids[0]) }

func inject(flags *pflag.FlagSet) cli.Run {
	m := queue.NewMessage("", "", nil, nil)
	flags.Func("stage", "start at the stage `NAME`", func(text string) (err error) {
		m.Stage, err = config.StageName(text)
		return err
	})
	flags.Func("from", "the envelope sender's `ADDRESS`; <> is the null sender", func(text string) error {
		if m.From = bare(text); m.From == "" {
			return nil
		}
		return address.Check(m.From)
	})
	flags.Func("to", "a recipient's `ADDRESS`; give it once for each", func(text string) error {
		addr := bare(text)
		if m.To = append(m.To, addr); address.Domain(addr) == "" {
			addr += "@localhost" // as in "postmaster"
		}
		return address.Check(addr)
	})
	flags.Func("state", "the message's state, as a `JSON` object", func(text string) (err error) {
		m.State, err = queue.ParseState(text)
		return err
	})
	store := connected(func(ctx context.Context, s session) error {
		raw, err := s.ReadMessage(ctx, s.site)
		if err != nil {
			return err
		}
		if !s.site.Section(stage.SectionPrefix + m.Stage).Exists() {
			s.Warnf("%s has no section [%s%s], so the message will wait", s.site.Path, stage.SectionPrefix, m.Stage)
		}
		m.Content = queue.NewContent(raw)
		ids, err := s.queue.Insert(ctx, []queue.Message{m})
		if err == nil {
			_, err = fmt.Fprintln(s.Stdout, ids[0])
		}
		return err
	})
	return func(ctx context.Context, call *cli.Call) error {
		if m.Stage == "" || !flags.Changed("from") || len(m.To) == 0 {
			return cli.Misusef("inject needs --stage, --from and at least one --to")
		}
		return store(ctx, call)
	}
}
