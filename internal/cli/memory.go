package cli

import (
	"os"
	"runtime/debug"
	"sync"
)

const (
	// softMemoryLimit leaves room for the program's own code in a container of 512 MiB. Nothing fails past it.
	softMemoryLimit = 400 << 20
	// headroom is how much more garbage may build up than Go would allow.
	headroom = 10 << 20
)

// ballast counts as live, and takes no memory, since nothing touches it. A higher GOGC would multiply each spike of the heap.
var ballast = sync.OnceValue(func() []byte { return make([]byte, headroom) })

// paceCollector suits Go's collector to streaming. By default it would run all the time on a small
// input, and let garbage grow to the size of a large one.
func paceCollector() {
	if os.Getenv("GOMEMLIMIT") == "" && os.Getenv("GOGC") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
		ballast()
	}
}
