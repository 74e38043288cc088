package server

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// burstGarbage in one second is a burst.
	burstGarbage = 32 << 20
	// burstHeap is how far a small heap may grow during one. With the program's code, that is within the chart's request.
	burstHeap = 64 << 20
	// burstPause is how long a burst may pause, and not be over.
	burstPause       = 10 * time.Second
	defaultGCPercent = 100
)

// paceCollector trades memory for CPU while reviews come fast. Go collects when the heap has doubled, and with
// a heap as small as ours that takes a fifth of the CPU. The memory is given back when the burst is over.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	var p pace
	current := defaultGCPercent
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	wait.UntilWithContext(ctx, func(context.Context) {
		metrics.Read(samples)
		percent, over := p.next(time.Now(), samples[0].Value.Uint64(), samples[1].Value.Uint64())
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
	allocated uint64
	// burstEnds is zero outside a burst.
	burstEnds time.Time
}

// next takes the bytes allocated so far and those that are live. It returns the collector's setting, and whether a burst has just ended.
func (p *pace) next(now time.Time, allocated, live uint64) (gcPercent int, over bool) {
	if allocated-p.allocated > burstGarbage {
		p.burstEnds = now.Add(burstPause)
	}
	p.allocated = allocated
	if now.Before(p.burstEnds) {
		const leastHeap = 4 << 20 // Go takes no heap to be smaller.
		return max(defaultGCPercent, int(100*burstHeap/max(live, leastHeap))-100), false
	}
	over, p.burstEnds = !p.burstEnds.IsZero(), time.Time{}
	return defaultGCPercent, over
}
