package relay

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const testPatience = 3 * time.Second

func expectTurn(ctx context.Context, t *testing.T, all *turns, destination string, want bool, after time.Duration) (leave func()) {
	t.Helper()
	start := time.Now()
	leave, got := all.take(ctx, destination)
	if got != want || time.Since(start) != after {
		t.Fatalf("a turn at %s: %v after %v, want %v after %v", destination, got, time.Since(start), want, after)
	}
	return leave
}

func TestATurnIsHandedOnAndAnIdleDestinationIsForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := newTurns(2, testPatience)
		time.AfterFunc(time.Second, expectTurn(t.Context(), t, all, "a", true, 0))
		second := expectTurn(t.Context(), t, all, "a", true, 0)
		third := expectTurn(t.Context(), t, all, "a", true, time.Second)
		second()
		third()
		if synctest.Wait(); len(all.lines) > 0 {
			t.Errorf("left over: %v", all.lines)
		}
	})
}

func TestNobodyWaitsAtASlowDestinationUntilATurnEndsThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := newTurns(2, testPatience)
		expectTurn(t.Context(), t, all, "slow", true, 0)
		leave := expectTurn(t.Context(), t, all, "slow", true, 0)
		expectTurn(t.Context(), t, all, "slow", false, testPatience)
		expectTurn(t.Context(), t, all, "other", true, 0)
		expectTurn(t.Context(), t, all, "slow", false, 0)
		leave()
		expectTurn(t.Context(), t, all, "slow", true, 0)
		expectTurn(t.Context(), t, all, "slow", false, testPatience)
	})
}

func TestALineThatMovesIsWorthALongWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const each = 700 * time.Millisecond
		all := newTurns(1, testPatience)
		var served atomic.Int64
		var waiting sync.WaitGroup
		for range 200 {
			waiting.Go(func() {
				if leave, ok := all.take(t.Context(), "a"); ok {
					served.Add(1)
					time.Sleep(each)
					leave()
				}
			})
		}
		if waiting.Wait(); served.Load() != int64(longestWait/each)+1 {
			t.Errorf("%d had a turn", served.Load())
		}
	})
}

func TestAStopEndsTheWaitForATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := newTurns(1, testPatience)
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		expectTurn(ctx, t, all, "a", true, 0)
		expectTurn(ctx, t, all, "a", false, time.Second)
	})
}
