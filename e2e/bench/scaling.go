package main

import (
	"context"
	"fmt"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/usage"
)

// The table of this file. measureCheck adds the row for documents.
const (
	scalingTable = "Ten times the input"

	containersRow = "10 containers"
	envRow        = "100 env entries"
	rolesRow      = "10 roles"
	policiesRow   = "20 policies"
	gangRow       = "a gang of 200 pods"
	documentsRow  = "1,000 documents"

	gangPods = 200
)

// A factor is how many times the row's input is sent.
type factor int

var factors = []factor{1, 10}

func (f factor) cpuColumn() string    { return fmt.Sprintf("CPU at ×%d, ms", f) }
func (f factor) memoryColumn() string { return fmt.Sprintf("memory at ×%d, MiB", f) }

func (b *bench) addScaled(row string, f factor, spent cost, calls float64) {
	b.figures.add(scalingTable, row, f.cpuColumn(), milliseconds(spent.cpu)/calls)
	b.figures.add(scalingTable, row, f.memoryColumn(), spent.bytes/usage.MiB/calls)
}

func measureScaling(ctx context.Context, b *bench) error {
	return b.inLab(ctx, []cluster.Component{cluster.JobSet.CRDsOnly()}, func(l *lab) error {
		s, err := l.freshMuster(ctx)
		if err != nil {
			return err
		}
		workloads := func(size func(times int) payload.Size) func(context.Context, string) error {
			return func(ctx context.Context, row string) error { return l.scaleWorkload(ctx, s, row, size) }
		}
		for _, row := range []struct {
			name string
			run  func(context.Context, string) error
		}{
			{containersRow, workloads(func(n int) payload.Size { return payload.Size{Roles: 1, Containers: 10 * n, Env: 2, Pods: 2} })},
			{envRow, workloads(func(n int) payload.Size { return payload.Size{Roles: 1, Containers: 1, Env: 100 * n, Pods: 2} })},
			{rolesRow, workloads(func(n int) payload.Size { return payload.Size{Roles: 10 * n, Containers: 1, Env: 2, Pods: 2} })},
			{policiesRow, func(ctx context.Context, row string) error { return l.scalePolicies(ctx, s, row) }},
			{gangRow, l.scaleGang},
		} {
			if !b.cases.MatchString(row.name) {
				continue
			}
			if err := row.run(ctx, row.name); err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
		}
		return nil
	})
}

// recordJobSet returns the two reviews of a JobSet that Muster admits.
func (l *lab) recordJobSet(ctx context.Context, s side, size payload.Size) ([]scenario, error) {
	name := fmt.Sprintf("scale-%d-%d-%d", size.Roles, size.Containers, size.Env)
	recorded, err := l.recordWith(ctx, func(r *recording) error { return r.create(ctx, "", payload.JobSet(name, size)) })
	if err != nil {
		return nil, err
	}
	return recorded.good, s.verify(ctx, recorded)
}

// timeWorkload adds the cost of defaulting and validating one workload.
func (l *lab) timeWorkload(ctx context.Context, s side, row string, f factor, reviews []scenario) error {
	calls := 1.0
	spent, err := l.costToMuster(ctx, func() (err error) {
		calls, err = saturate(ctx, l.slice/2, s.sender(reviews...))
		return err
	})
	l.addScaled(row, f, spent, calls)
	return err
}

func (l *lab) scaleWorkload(ctx context.Context, s side, row string, size func(times int) payload.Size) (err error) {
	reviews := map[factor][]scenario{}
	for _, f := range factors {
		if reviews[f], err = l.recordJobSet(ctx, s, size(int(f))); err != nil {
			return err
		}
	}
	if err := l.profileDuring(ctx, row, func() error { return s.sender(reviews[10]...)(ctx) }); err != nil {
		return err
	}
	return interleave(l.rounds, factors, func(f factor) error { return l.timeWorkload(ctx, s, row, f, reviews[f]) })
}

// scalePolicies is not interleaved, since changing the policies takes longer than timing them.
func (l *lab) scalePolicies(ctx context.Context, s side, row string) error {
	reviews, err := l.recordJobSet(ctx, s, payload.Typical)
	if err != nil {
		return err
	}
	for _, f := range factors {
		if err := l.setPolicies(ctx, usualPolicies*int(f)); err != nil {
			return err
		}
		for range l.rounds {
			if err := l.timeWorkload(ctx, s, row, f, reviews); err != nil {
				return err
			}
		}
	}
	return l.setPolicies(ctx, usualPolicies)
}

// scaleGang takes all that a gang costs Muster: admitting, caching and reconciling each pod.
func (l *lab) scaleGang(ctx context.Context, row string) error {
	gangs := 0
	add := func(f factor) error {
		gangs++
		return l.addGang(ctx, fmt.Sprint("gang-", gangs), l.scaled(gangPods)*int(f))
	}
	if err := l.profileDuring(ctx, row, func() error { return add(10) }); err != nil {
		return err
	}
	return interleave(l.rounds, factors, func(f factor) error {
		spent, err := l.costToMuster(ctx, func() error {
			if err := add(f); err != nil {
				return err
			}
			return l.muster().AwaitQuiet(ctx)
		})
		l.addScaled(row, f, spent, 1)
		return err
	})
}
