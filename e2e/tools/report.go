package tools

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const reportInterval = 10 * time.Second

// report shows that a long build is alive, and stays silent on a short one. It is written to with
// the output of "go build -v", which has a line for each download and each compiled package.
type report struct {
	steps   atomic.Int64
	stopped chan struct{}
}

func startReport(out io.Writer, program string) *report {
	r := &report{stopped: make(chan struct{})}
	start := time.Now()
	go func() {
		for ticks := time.Tick(reportInterval); ; {
			select {
			case <-r.stopped:
				return
			case <-ticks:
				fmt.Fprintf(out, "Building %s, once: %d steps done in %s\n", program, r.steps.Load(), time.Since(start).Round(time.Second))
			}
		}
	}()
	return r
}

func (r *report) Write(output []byte) (int, error) {
	r.steps.Add(int64(bytes.Count(output, []byte("\n"))))
	return len(output), nil
}

// stop returns once nothing more is printed.
func (r *report) stop() { r.stopped <- struct{}{} }
