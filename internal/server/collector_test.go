package server

import (
	"testing"
	"time"
)

func TestOnlyABurstOnASmallHeapSlowsTheCollector(t *testing.T) {
	var p pace
	var reviews int64
	for _, step := range []struct {
		what            string
		second, reviews int64
		liveMiB         uint64
		percent         int
		over            bool
	}{
		{"idle", 0, 1, 8, 100, false},
		{"a steady trickle", 1, 20, 8, 100, false},
		{"a burst", 2, 200, 8, 700, false},
		{"a burst before anything was collected", 3, 200, 0, 1500, false},
		{"a burst on a large heap", 4, 200, 32, 100, false},
		{"a pause", 13, 0, 16, 300, false},
		{"the end", 14, 0, 8, 100, true},
		{"idle again", 15, 0, 8, 100, false},
	} {
		reviews += step.reviews
		if percent, over := p.next(time.Unix(step.second, 0), reviews, step.liveMiB<<20); percent != step.percent || over != step.over {
			t.Errorf("%s: got %d, %t; want %d, %t", step.what, percent, over, step.percent, step.over)
		}
	}
}
