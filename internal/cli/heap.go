package cli

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	headroom  = 16 << 20
	lull      = 10 * time.Second
	lullBytes = 1 << 20 // the most that a program allocates in a lull
)

// CollectLazily is for a busy program that keeps little. It would otherwise
// collect every few megabytes, at a fifth of all its work. The memory that
// this takes is given back in the next lull. It returns when ctx ends.
func CollectLazily(ctx context.Context) {
	// Never touched, so it takes no memory. But the collector counts it, and lets as much more garbage gather.
	defer runtime.KeepAlive(make([]byte, headroom))
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var before, atRelease uint64
	for ticks := time.Tick(lull); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-before < lullBytes && now-atRelease > lullBytes {
			debug.FreeOSMemory()
			atRelease = now
		}
		before = now
	}
}
