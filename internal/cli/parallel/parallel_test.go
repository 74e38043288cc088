package parallel

import (
	"context"
	"iter"
	"slices"
	"testing"
)

// upTo yields the numbers below n, and counts those that were asked for.
func upTo(n int, taken *int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for *taken = 0; *taken < n && yield(*taken); {
			*taken++
		}
	}
}

func double(n int) int { return 2 * n }

func TestResultsComeInOrderAndLittleIsReadAhead(t *testing.T) {
	const total = 3*batchValues + 1
	for size, mostAhead := range map[int]int{0: batchValues, batchBytes / 4: 4, 2 * batchBytes: 1} {
		taken, done := 0, 0
		for got := range Map(t.Context(), upTo(total, &taken), func(int) int { return size }, double) {
			if got != 2*done || taken-done > mostAhead {
				t.Fatalf("with values of %d bytes, result %d is %d and %d values are read", size, done, got, taken)
			}
			done++
		}
		if done != total {
			t.Errorf("got %d results, want %d", done, total)
		}
	}
}

func TestNothingIsYieldedOnceTheContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := slices.Collect(Map(ctx, upTo(3, new(0)), double, double)); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}
