package main

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
)

const (
	fleetNodes  = 5_000
	managedPods = 10_000
	otherPods   = 50_000
	gangSize    = 100
)

// The table of this file.
const (
	memoryTable = "Muster in a large cluster"

	emptyRow  = "100 nodes"
	nodesRow  = "5,000 nodes"
	podsRow   = "and 10,000 managed pods"
	othersRow = "and 50,000 other pods"

	grownColumn     = "resident as they came, MiB"
	restartedColumn = "resident after a restart, MiB"
	peakColumn      = "peak in that restart, MiB"
	startColumn     = "CPU for that restart, s"
	verdictColumn   = "CPU for a validation, µs"
)

// measureMemory fills a cluster that has no controllers, so this program plays the Job controller.
func measureMemory(ctx context.Context, b *bench) error {
	return b.inLab(ctx, []cluster.Component{cluster.JobSet.CRDsOnly()}, func(l *lab) error {
		recorded, err := l.recordWith(ctx, func(r *recording) error {
			return r.create(ctx, ", typical", payload.JobSet("typical", payload.Typical))
		})
		if err != nil {
			return err
		}
		for _, stage := range []struct {
			row  string
			fill func() error
		}{
			{emptyRow, func() error { return nil }},
			{nodesRow, func() error { return l.addNodes(ctx, b.scaled(fleetNodes)) }},
			{podsRow, func() error { return l.addGangs(ctx, b.scaled(managedPods/gangSize)) }},
			{othersRow, func() error {
				return createMany(ctx, l, b.scaled(otherPods), func(i int) *corev1.Pod { return payload.OtherPod(enabledNamespace, i) })
			}},
		} {
			progress("Filling the cluster: %s", stage.row)
			if err := stage.fill(); err != nil {
				return err
			}
			if err := l.weigh(ctx, stage.row, recorded.named(typicalValidation)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *lab) addGangs(ctx context.Context, count int) error {
	for i := range count {
		if err := l.addGang(ctx, fmt.Sprint("gang-", i), gangSize); err != nil {
			return err
		}
	}
	return nil
}

// addGang creates a Job and its pods, and waits for the PodGroup that shows Muster to be following them.
func (l *lab) addGang(ctx context.Context, name string, pods int) error {
	size := payload.Typical
	size.Pods = int32(pods)
	job := payload.Job(name, size)
	job.Namespace = enabledNamespace
	if err := l.Client.Create(ctx, job); err != nil {
		return err
	}
	if err := createMany(ctx, l, pods, func(i int) *corev1.Pod { return payload.PodOf(job, i) }); err != nil {
		return err
	}
	return l.awaitPodGroup(ctx, payload.PodOf(job, 0))
}

// weigh reads the memory of the process that saw the objects come, and of new ones that list them.
func (l *lab) weigh(ctx context.Context, row string, typical scenario) error {
	if err := l.muster().AwaitQuiet(ctx); err != nil {
		return err
	}
	grown, err := l.muster().Memory()
	if err != nil {
		return err
	}
	l.figures.add(memoryTable, row, grownColumn, grown.Resident)
	for range min(l.rounds, 3) {
		if err := l.weighRestart(ctx, row, typical); err != nil {
			return err
		}
	}
	if err := l.profileHeap(ctx, row); err != nil {
		return err
	}
	return l.restartMuster(ctx) // The next stage starts without the garbage of the reviews.
}

func (l *lab) weighRestart(ctx context.Context, row string, typical scenario) error {
	s, err := l.freshMuster(ctx)
	if err != nil {
		return err
	}
	memory, memoryErr := s.process.Memory()
	start, startErr := s.process.CPU()
	each, err := s.cpuPerCall(ctx, l.slice, typical)
	l.figures.add(memoryTable, row, restartedColumn, memory.Resident)
	l.figures.add(memoryTable, row, peakColumn, memory.Peak)
	l.figures.add(memoryTable, row, startColumn, start.Seconds())
	l.figures.add(memoryTable, row, verdictColumn, microseconds(each))
	return errors.Join(memoryErr, startErr, err)
}

func (l *lab) awaitPodGroup(ctx context.Context, pod *corev1.Pod) error {
	if err := l.Client.Get(ctx, client.ObjectKeyFromObject(pod), pod); err != nil {
		return err
	}
	group := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "scheduling.x-k8s.io/v1alpha1", Kind: "PodGroup"}}
	return cluster.Poll(ctx, pod.Name+" has a PodGroup", func(ctx context.Context) error {
		return l.Client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: pod.Labels[api.LabelPodGroup]}, group)
	})
}
