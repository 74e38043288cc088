package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/e2e/internal/usage"
	"github.com/muster-dev/muster/e2e/tools"
)

const (
	fleetWorkloads = 1_000
	podsOfEach     = 10
	// One in so many workloads is stuck.
	stuckShare = 5
)

// The tables of this file.
const (
	listingTable  = "Listing 1,000 workloads with 10,000 pods, of which 200 are stuck"
	statusColumn  = "`muster status -A`"
	kubectlColumn = "`kubectl get pods -A -o json`"
	listingRow    = "wall time, s"

	watchdogTable  = "The leader with that fleet"
	afterRow       = "once all 200 are reported"
	residentColumn = "resident, MiB"
	mostColumn     = "peak, MiB"
)

// measureFleet has no controller, scheduler or kubelet, and writes what they would have.
func measureFleet(ctx context.Context, b *bench) error {
	return b.inLab(ctx, nil, func(l *lab) error {
		count := b.scaled(fleetWorkloads)
		progress("Filling the cluster: %d workloads", count)
		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(clients)
		for i := range count {
			group.Go(func() error { return l.addMember(groupCtx, i) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
		stuck := (count + stuckShare - 1) / stuckShare
		return errors.Join(l.weighWatchdog(ctx, stuck), l.timeListings(ctx, stuck))
	})
}

// addMember creates a Job with its pods. Of the stuck, half lack a node for their last pod, and half an image.
func (l *lab) addMember(ctx context.Context, number int) error {
	size := payload.Typical
	size.Pods = podsOfEach
	job := payload.Job(fmt.Sprint("member-", number), size)
	job.Namespace = enabledNamespace
	if err := l.Client.Create(ctx, job); err != nil {
		return err
	}
	const (
		ready    = `{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}`
		noImage  = `{"containerStatuses":[{"name":"trainer","state":{"waiting":{"reason":"ErrImagePull","message":"not found"}}}]}`
		unplaced = `{"conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable","message":"Insufficient nvidia.com/gpu"}]}`
	)
	for index := range podsOfEach {
		pod, status := payload.PodOf(job, index), ready
		pod.Spec.NodeName = payload.Node(number % usualNodes).Name
		if last := index == podsOfEach-1; last && number%(2*stuckShare) == 0 {
			pod.Spec.NodeName, status = "", unplaced
		} else if last && number%stuckShare == 0 {
			status = noImage
		}
		if err := l.Client.Create(ctx, pod); err != nil {
			return err
		}
		if err := l.Client.Status().Patch(ctx, pod, client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`))); err != nil {
			return err
		}
	}
	return nil
}

// weighWatchdog starts a new leader, for which all stuck workloads are due at once.
func (l *lab) weighWatchdog(ctx context.Context, stuck int) error {
	if err := l.restartMuster(ctx); err != nil {
		return err
	}
	impatient := &v1alpha1.WorkloadPolicy{ObjectMeta: metav1.ObjectMeta{Name: "impatient"}}
	impatient.Spec.Stuck = &v1alpha1.Stuck{After: &metav1.Duration{Duration: 20 * time.Second}}
	held := float64(stuck*podsOfEach*8 - (stuck+1)/2*8)
	spent, err := l.muster().CPUDuring(func() error {
		if err := l.ensure(ctx, impatient); err != nil {
			return err
		}
		return cluster.Poll(ctx, "all that are stuck are reported", func(ctx context.Context) error {
			if err := usage.Sleep(ctx, time.Second); err != nil {
				return err
			}
			got, err := usage.Metric(ctx, http.DefaultClient, "http://"+l.Muster.MetricsAddress.String()+"/metrics", "muster_stuck_accelerators")
			if err == nil && got != held {
				return fmt.Errorf("they hold %.0f GPUs, and not %.0f", got, held)
			}
			return err
		})
	})
	memory, memoryErr := l.muster().Memory()
	l.figures.add(watchdogTable, afterRow, residentColumn, memory.Resident)
	l.figures.add(watchdogTable, afterRow, mostColumn, memory.Peak)
	l.figures.add(watchdogTable, afterRow, "CPU for their diagnoses, s", spent.Seconds())
	l.Muster.Stop() // The listings need none.
	return errors.Join(err, memoryErr)
}

func (l *lab) timeListings(ctx context.Context, stuck int) error {
	musterPath, musterErr := tools.Muster(ctx, os.Stderr)
	kubectlPath, kubectlErr := tools.Kubectl.Path(ctx, os.Stderr)
	apiServer, childErr := usage.Child("kube-apiserver")
	if err := errors.Join(musterErr, kubectlErr, childErr); err != nil {
		return err
	}
	if result, err := l.CLI("status", "-A").Exec(ctx); err != nil || !strings.Contains(result.Stdout, fmt.Sprintf(": %d stuck,", stuck)) {
		return errors.Join(fmt.Errorf("status does not find %d stuck workloads: %.2000s", stuck, result), err)
	}
	return interleave(min(l.rounds, 3), []checker{
		{statusColumn, musterPath, []string{"status", "-A"}},
		{kubectlColumn, kubectlPath, []string{"get", "pods", "-A", "-o", "json", "--cache-dir=" + l.dir}},
	}, func(c checker) error {
		var used execution
		served, err := apiServer.CPUDuring(func() (err error) {
			used, err = c.run(ctx, "--kubeconfig="+l.Kubeconfig)
			return err
		})
		l.figures.add(listingTable, listingRow, c.name, used.elapsed.Seconds())
		l.figures.add(listingTable, "CPU, s", c.name, used.cpu.Seconds())
		l.figures.add(listingTable, "CPU of the API server, s", c.name, served.Seconds())
		l.figures.add(listingTable, "peak resident memory, MiB", c.name, used.peak)
		return err
	})
}
