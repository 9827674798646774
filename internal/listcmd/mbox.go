package listcmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/pflag"

	"pepsi/internal/cli"
	"pepsi/internal/list"
	"pepsi/internal/list/archive"
)

// mboxMemory is where the collector starts to hurry. Left alone, it lets the garbage of large posts double the heap.
const mboxMemory = 128 << 20

func importMbox(flags *pflag.FlagSet) cli.Run {
	return onImport(flags, func(ctx context.Context, in *importing) error {
		l, err := in.namedList(ctx)
		if err != nil {
			return err
		}
		if l.ArchivePolicy == list.ArchiveNever {
			in.Warnf("archive_policy is never, so no new post will follow these")
		}
		path := in.Args[1]
		file, err := in.open(ctx, path)
		if err != nil {
			return err
		}
		defer file.Close()
		total := -1 // unknown
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			total = int(info.Size()>>20) + 1
		}
		input := &meter{Reader: file, onMiB: func(done int) { in.report.Progress("MiB read", done, total) }}

		defer debug.SetMemoryLimit(debug.SetMemoryLimit(mboxMemory))
		job := archive.Import{List: l, MaxMessageSize: in.site.Ingress.MaxMessageSize, DryRun: in.dryRun, Report: &in.report}
		if err = job.Run(ctx, in.db, input); err == nil {
			return nil
		}
		err = fmt.Errorf("%s: %w", fileName(path), err)
		if tallies := in.report.Tallies; !in.dryRun && len(tallies) > 0 && tallies[0].Added > 0 {
			return fmt.Errorf("%w\nposts added until then: %d; they stay, and another import will pass over them", err, tallies[0].Added)
		}
		return unchanged(err)
	})
}

// A meter tells of each mebibyte that has been read.
type meter struct {
	io.Reader
	onMiB func(done int)
	bytes int64
}

func (m *meter) Read(p []byte) (int, error) {
	before := m.bytes >> 20
	n, err := m.Reader.Read(p)
	if m.bytes += int64(n); m.bytes>>20 > before {
		m.onMiB(int(m.bytes >> 20))
	}
	return n, err
}

// postsPerStep is how many posts move an export's progress bar.
const postsPerStep = 1000

func exportMbox(ctx context.Context, s *session, l *list.List) error {
	progress := func(int, int) {}
	if cli.IsTerminal(s.Stdout) {
		return cli.Misusef("posts could command the terminal; send the output to a file or a pipe")
	} else if cli.IsTerminal(s.Stderr) {
		bar := s.progressBar("posts", 1)
		defer func() { _ = bar.Clear() }() // a bar that cannot be drawn is no reason to stop
		progress = func(done, total int) {
			if done%postsPerStep == 0 {
				bar.ChangeMax(total)
				_ = bar.Set(done)
			}
		}
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(mboxMemory))
	return archive.Export(ctx, s.db, l, s.Stdout, progress)
}
