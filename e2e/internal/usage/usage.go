// Package usage reads what another process has cost, from Linux and from its /metrics.
package usage

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// MiB is the unit that memory is reported in.
const MiB = 1 << 20

// Process is a process id.
type Process int

// CPU returns the user and system time of all threads. It reads the clock that
// clock_getcpuclockid(3) names, since /proc counts only in ticks of 10 ms.
func (p Process) CPU() (time.Duration, error) {
	const schedulerClock = 2
	var spent unix.Timespec
	if err := unix.ClockGettime(^int32(p)<<3|schedulerClock, &spent); err != nil {
		return 0, fmt.Errorf("read the CPU time of process %d: %w", p, err)
	}
	return time.Duration(spent.Nano()), nil
}

// CPUDuring returns the CPU time that the process spent while work ran.
func (p Process) CPUDuring(work func() error) (time.Duration, error) {
	before, err := p.CPU()
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	after, err := p.CPU()
	return after - before, err
}

// AwaitQuiet returns after the first second in which the process used under 2% of a core.
func (p Process) AwaitQuiet(ctx context.Context) error {
	for {
		spent, err := p.CPUDuring(func() error { return Sleep(ctx, time.Second) })
		if err != nil || spent < time.Second/50 {
			return err
		}
	}
}

// Memory is in MiB. Resident and Peak include the pages of the program's own file that are in use, which
// the kernel may drop at any time. Private does not.
type Memory struct{ Resident, Peak, Private float64 }

// Memory returns the resident memory, and the most that it has been.
func (p Process) Memory() (Memory, error) {
	process, err := procfs.NewProc(int(p))
	if err != nil {
		return Memory{}, err
	}
	status, err := process.NewStatus()
	return Memory{Resident: float64(status.VmRSS) / MiB, Peak: float64(status.VmHWM) / MiB, Private: float64(status.RssAnon) / MiB}, err
}

// ResetPeak starts the peak again from the present resident memory.
func (p Process) ResetPeak() error {
	return os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", p), []byte("5"), 0)
}

// Sleep waits for the period, or until the context ends.
func Sleep(ctx context.Context, period time.Duration) error {
	select {
	case <-time.After(period):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Child returns the process that this one started from a program file of the given name.
func Child(program string) (Process, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return 0, err
	}
	for _, process := range all {
		if stat, err := process.Stat(); err == nil && stat.PPID == os.Getpid() && stat.Comm == program {
			return Process(process.PID), nil
		}
	}
	return 0, fmt.Errorf("no child process runs %s", program)
}
