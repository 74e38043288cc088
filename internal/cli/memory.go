package cli

import (
	"os"
	"runtime/debug"
)

const (
	// softMemoryLimit leaves room for the program's own code in a container of 512 MiB. Nothing fails past it.
	softMemoryLimit = 400 << 20
	gcPercent       = 300
)

// paceCollector suits Go's collector to streaming. By default it would run all the time on a small
// input, and let garbage grow to the size of a large one.
func paceCollector() {
	if os.Getenv("GOMEMLIMIT") == "" && os.Getenv("GOGC") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
		debug.SetGCPercent(gcPercent)
	}
}
