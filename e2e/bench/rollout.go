package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/review"
	"github.com/muster-dev/muster/e2e/internal/usage"
)

const (
	rolloutJobs     = 20
	rolloutJobSize  = 100
	rolloutPatience = 10 * time.Minute
	replayNamespace = "replayed"
)

// The tables of this file.
const (
	stockRolloutTable = "A JobSet of 2,000 pods, at the controller manager's default request rate, s"
	rolloutTable      = "A JobSet of 2,000 pods, as fast as the cores allow, s"
	elapsedRow        = "from apply to the last pod created"
	musterCPURow      = "CPU of Muster"
	serverCPURow      = "CPU of the API server"
	onColumn          = "Muster on"
	offColumn         = "Muster off"
	replayColumn      = "its patch alone"
)

func measureRollout(ctx context.Context, b *bench) error {
	stock := cluster.Controllers.WithFlags("--kube-api-qps=20", "--kube-api-burst=30")
	if err := b.compareRollouts(ctx, stockRolloutTable, stock, 1, offColumn, onColumn); err != nil { // The limit sets the pace, so rounds hardly differ.
		return err
	}
	// Each side is first as often as the others.
	return b.compareRollouts(ctx, rolloutTable, cluster.Controllers, max(3, b.rounds/3*3), offColumn, replayColumn, onColumn)
}

// compareRollouts leaves each JobSet in place, since deleting it would take longer than the measure.
func (b *bench) compareRollouts(ctx context.Context, table string, controllers cluster.Component, rounds int, columns ...string) error {
	return b.inLab(ctx, []cluster.Component{controllers, cluster.JobSet}, func(l *lab) error {
		apiServer, err := usage.Child("kube-apiserver")
		if err != nil {
			return err
		}
		size := payload.Typical
		size.Pods = rolloutJobSize
		var planned corev1.PodTemplateSpec
		if slices.Contains(columns, replayColumn) {
			if planned, err = l.replayPatch(ctx, size); err != nil {
				return err
			}
		}
		namespaces, turn := map[string]string{onColumn: enabledNamespace, offColumn: plainNamespace, replayColumn: replayNamespace}, 0
		return interleave(rounds, columns, func(column string) error {
			turn++
			set := payload.JobSet(fmt.Sprint("rollout-", turn), size)
			set.Namespace, set.Spec.ReplicatedJobs[0].Replicas = namespaces[column], int32(b.scaled(rolloutJobs))
			if column == replayColumn {
				set.Spec.ReplicatedJobs[0].Template.Spec.Template = planned
			}
			return l.timeRollout(ctx, table, column, set, apiServer)
		})
	})
}

// replayPatch has the pods of replayNamespace get the patch that Muster makes for one pod. It returns that pod's
// template, with Muster's defaults and plan, but without the label by which the reconciler would watch it.
func (l *lab) replayPatch(ctx context.Context, size payload.Size) (planned corev1.PodTemplateSpec, err error) {
	sample := payload.JobSet("sample", size)
	recorded, err := l.recordWith(ctx, func(r *recording) error {
		return errors.Join(r.create(ctx, "", sample), r.pod(ctx, jobSetPod, kindJobSet, "sample-role0-0-3-"))
	})
	if err != nil {
		return planned, err
	}
	endpoint, err := review.Muster(ctx, l.Cluster)
	if err != nil {
		return planned, err
	}
	answer, err := endpoint.Ask(ctx, review.MutatePods, recorded.named(jobSetPod).body)
	if err != nil {
		return planned, err
	}
	stop, err := review.Replay(ctx, l.Client, replayNamespace, answer.Patch)
	if err != nil {
		return planned, err
	}
	l.cleanups = append(l.cleanups, stop)
	planned = sample.Spec.ReplicatedJobs[0].Template.Spec.Template
	delete(planned.Labels, api.LabelManaged)
	return planned, l.ensureNamespace(ctx, replayNamespace)
}

func (l *lab) timeRollout(ctx context.Context, table, column string, set *jobset.JobSet, apiServer usage.Process) error {
	if err := apiServer.AwaitQuiet(ctx); err != nil {
		return err
	}
	var elapsed, musterCPU time.Duration
	serverCPU, err := apiServer.CPUDuring(func() (err error) {
		musterCPU, err = l.muster().CPUDuring(func() (err error) {
			profiled := make(chan error, 1)
			go func() { profiled <- l.profileRollout(ctx, column) }()
			elapsed, err = l.rollOut(ctx, set)
			return errors.Join(err, <-profiled)
		})
		return err
	})
	l.figures.add(table, elapsedRow, column, elapsed.Seconds())
	l.figures.add(table, musterCPURow, column, musterCPU.Seconds())
	l.figures.add(table, serverCPURow, column, serverCPU.Seconds())
	return err
}

// rollOut creates the JobSet, and returns how long it took for all its pods to exist.
func (l *lab) rollOut(ctx context.Context, set *jobset.JobSet) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, rolloutPatience)
	defer cancel()
	start, seen := time.Now(), sets.New[string]()
	if err := l.Client.Create(ctx, set); err != nil {
		return 0, err
	}
	// The API server ends a watch that falls behind. A new one starts with the pods that exist.
	for want := int(set.Spec.ReplicatedJobs[0].Replicas) * rolloutJobSize; seen.Len() < want; {
		if err := l.watchPods(ctx, set, seen, want); err != nil {
			return 0, fmt.Errorf("watch %s, which has %d pods: %w", set.Name, seen.Len(), err)
		}
	}
	return time.Since(start), nil
}

// watchPods adds to seen, until that has the wanted number of names or the watch ends.
func (l *lab) watchPods(ctx context.Context, set *jobset.JobSet, seen sets.Set[string], want int) error {
	pods := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
	events, err := l.Client.Watch(ctx, pods, client.InNamespace(set.Namespace), client.MatchingLabels{jobset.JobSetNameKey: set.Name})
	if err != nil {
		return err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		if pod, ok := event.Object.(client.Object); ok && seen.Insert(pod.GetName()).Len() == want {
			return nil
		}
	}
	return ctx.Err()
}
