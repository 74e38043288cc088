package cli

import (
	"os"
	"runtime/debug"
)

// softMemoryLimit leaves room for the program's own code in a container of 512 MiB.
const softMemoryLimit = 400 << 20

// limitMemory keeps garbage from growing as large as the input, as Go would let it. Nothing fails past the limit.
func limitMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
}
