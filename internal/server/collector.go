package server

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// burstReviews in one second are a burst.
	burstReviews = 150
	// burstHeap is how far a small heap may grow during one.
	burstHeap = 64 << 20
	// burstPause is how long a burst may pause, and not be over.
	burstPause       = 10 * time.Second
	defaultGCPercent = 100
)

// paceCollector trades memory for CPU while reviews come fast. Go collects when the heap has doubled, and with
// a heap as small as ours that takes a fifth of the CPU. The memory is given back when the burst is over.
func paceCollector(ctx context.Context, reviews *atomic.Int64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	time.AfterFunc(burstPause, debug.FreeOSMemory) // Filling the caches has left garbage too.
	var p pace
	current := defaultGCPercent
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	wait.UntilWithContext(ctx, func(context.Context) {
		metrics.Read(samples)
		percent, over := p.next(time.Now(), reviews.Load(), samples[0].Value.Uint64())
		if percent != current { // Setting it stops the world.
			debug.SetGCPercent(percent)
			current = percent
		}
		if over {
			debug.FreeOSMemory()
		}
	}, time.Second)
}

// pace follows the heap from second to second.
type pace struct {
	reviews int64
	// burstEnds is zero outside a burst.
	burstEnds time.Time
}

// next takes the reviews so far and the bytes that are live. It returns the collector's setting, and whether a burst has just ended.
func (p *pace) next(now time.Time, reviews int64, live uint64) (gcPercent int, over bool) {
	if reviews-p.reviews > burstReviews {
		p.burstEnds = now.Add(burstPause)
	}
	p.reviews = reviews
	if now.Before(p.burstEnds) {
		const leastHeap = 4 << 20 // Go takes no heap to be smaller.
		return max(defaultGCPercent, int(100*burstHeap/max(live, leastHeap))-100), false
	}
	over, p.burstEnds = !p.burstEnds.IsZero(), time.Time{}
	return defaultGCPercent, over
}
