package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/muster-dev/muster/e2e/internal/usage"
)

// The tables of this file.
const (
	cpuTable      = "Server CPU for one review, µs"
	kindsTable    = "Server CPU for one review of the other kinds, µs"
	sizeColumn    = "review, kB"
	latencyTable  = "Time to default and validate a typical JobSet at 50 a second, ms"
	residentTable = "Resident memory, MiB"
	idleRow       = "idle"
	p99Row        = "99th percentile"
)

const workloadsPerSecond = 50

func measureCPU(ctx context.Context, b *bench) error {
	return b.withSides(ctx, func(l *lab, recorded scenarios, sides []side) error {
		for _, c := range recorded.good {
			if !b.cases.MatchString(c.name) {
				continue
			}
			if err := l.compareCPU(ctx, c, slices.DeleteFunc(slices.Clone(sides), func(s side) bool { return !s.serves(c) })); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *lab) compareCPU(ctx context.Context, c scenario, sides []side) error {
	table, slice := kindsTable, l.slice/8
	if slices.Contains([]string{typicalDefault, typicalValidation, scriptValidation, scriptDefault, updateDefault, jobSetPod, lwsPod}, c.name) {
		table, slice = cpuTable, l.slice
	} else if c.kind == kindJobSet {
		table, slice = cpuTable, l.slice/4
	}
	l.figures.add(table, c.name, sizeColumn, float64(len(c.body))/1000)
	for _, s := range sides {
		warmUp := func() error {
			_, err := saturate(ctx, slice/4, s.sender(c))
			return err
		}
		err := warmUp()
		if err == nil && s.name == muster {
			err = l.profileDuring(ctx, c.name, warmUp)
		}
		if err != nil {
			return err
		}
	}
	return interleave(l.rounds, sides, func(s side) error {
		each, err := s.cpuPerCall(ctx, slice, c)
		l.figures.add(table, c.name, s.name, microseconds(each))
		return err
	})
}

// cpuPerCall loads the side for a period, and divides its CPU time by the reviews that it answered.
func (s side) cpuPerCall(ctx context.Context, period time.Duration, c scenario) (time.Duration, error) {
	calls := 1.0
	spent, err := s.process.CPUDuring(func() (err error) {
		calls, err = saturate(ctx, period, s.sender(c))
		return err
	})
	return time.Duration(float64(spent) / calls), err
}

func measureLatencyAndIdleMemory(ctx context.Context, b *bench) error {
	return b.withSides(ctx, func(_ *lab, recorded scenarios, sides []side) error {
		sides = slices.DeleteFunc(sides, func(s side) bool { return s.name == lwsOwn || s.name == leanFloor })
		if err := usage.Sleep(ctx, 20*b.slice); err != nil {
			return err
		}
		if err := b.sampleResident(ctx, idleRow, sides); err != nil {
			return err
		}
		if err := interleave(b.rounds, sides, func(s side) error {
			took, err := pace(ctx, workloadsPerSecond, 3*b.slice, s.sender(recorded.named(typicalDefault), recorded.named(typicalValidation)))
			b.figures.add(latencyTable, "median", s.name, quantile(took, 0.5))
			b.figures.add(latencyTable, p99Row, s.name, quantile(took, 0.99))
			return err
		}); err != nil {
			return err
		}
		return b.sampleResident(ctx, fmt.Sprintf("after %d workloads a second", workloadsPerSecond), sides)
	})
}

func (b *bench) sampleResident(ctx context.Context, row string, sides []side) error {
	return interleave(b.rounds, sides, func(s side) error {
		memory, err := s.process.Memory()
		if err != nil {
			return err
		}
		b.figures.add(residentTable, row, s.name, memory.Resident)
		b.figures.add(residentTable, row+", less the program's file", s.name, memory.Private)
		return usage.Sleep(ctx, b.slice/10)
	})
}
