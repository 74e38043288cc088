package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/workload"
)

// gathering is a snapshot that is being read. Each read is one call, and fills a field of its own.
type gathering struct {
	*cluster
	snapshot *diagnosis.Snapshot
	reads    sync.WaitGroup
	// mu guards the fields that several reads add to.
	mu sync.Mutex
}

// snapshot fails only if the workload itself cannot be read. Any other failure becomes a gap.
func (c *cluster) snapshot(ctx context.Context, kind *workload.Kind, name string) (*diagnosis.Snapshot, error) {
	w, err := c.workload(ctx, kind, name)
	if err != nil {
		return nil, err
	}
	g := &gathering{cluster: c, snapshot: &diagnosis.Snapshot{Now: time.Now(), Workload: w}}
	if err := g.readFamily(ctx); err != nil {
		return nil, err
	}
	g.readSurroundings(ctx, g.snapshot.Needs())
	if g.snapshot.NeedsDeviceClasses() {
		fill(ctx, g, &g.snapshot.DeviceResources, "deviceclasses", g.listDeviceResources)
	}
	return g.snapshot, ctx.Err()
}

// readFamily reads the workload's children and the events.
func (g *gathering) readFamily(ctx context.Context) (err error) {
	s := g.snapshot
	defer g.reads.Wait()
	g.reads.Go(func() { fill(ctx, g, &s.Events, "events", g.listEvents) })
	if s.Workload.Kind.Runs != nil {
		fill(ctx, g, &s.Jobs, "jobs", g.listJobs)
		if s.Run, err = latestRun(s.Workload, s.Jobs.Items); s.Run == nil {
			return err
		}
	}
	// Pods come before their owners, so that no pod is newer than the list in which its owner is sought.
	w := s.Subject()
	fill(ctx, g, &s.Pods, "pods", g.listPods)
	if w.Kind.MakesJobs() {
		fill(ctx, g, &s.Jobs, "jobs", g.listJobs)
	}
	if diagnosis.HasStatefulSets(w) {
		fill(ctx, g, &s.StatefulSets, "statefulsets", g.listStatefulSets)
	}
	return nil
}

func (g *gathering) readSurroundings(ctx context.Context, needs diagnosis.Needs) {
	s := g.snapshot
	defer g.reads.Wait()
	if needs.Nodes {
		g.reads.Go(func() { fill(ctx, g, &s.Nodes, "nodes", g.listNodes) })
	}
	if needs.Claims {
		g.reads.Go(func() { fill(ctx, g, &s.Claims, "persistentvolumeclaims", g.listClaims) })
	}
	if needs.Quotas {
		g.reads.Go(func() { fill(ctx, g, &s.Quotas, "resourcequotas", g.listQuotas) })
	}
	if needs.Kueue {
		g.reads.Go(func() { g.readKueue(ctx) })
	}
	g.reads.Go(func() { g.readSchedulers(ctx, needs.GangBackends) })
	for _, reference := range needs.References {
		g.reads.Go(func() { g.lookUp(ctx, reference) })
	}
}

// fill makes one read, and records a gap if it fails.
func fill[T any](ctx context.Context, g *gathering, into *diagnosis.List[T], resource string, list func(context.Context) ([]T, error)) {
	items, err := list(ctx)
	if err != nil {
		g.addGap(resource, err)
		return
	}
	*into = diagnosis.List[T]{Items: items, Read: true}
}

func (g *gathering) addGap(resource string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.snapshot.Gaps = append(g.snapshot.Gaps, diagnosis.Gap{Resource: resource, Forbidden: apierrors.IsForbidden(err), Error: err.Error()})
}

// latestRun returns nil for a workload that has no run.
func latestRun(w *workload.Workload, jobs []batchv1.Job) (*workload.Workload, error) {
	var latest *batchv1.Job
	for i := range jobs {
		if job := &jobs[i]; metav1.IsControlledBy(job, w.Meta) && (latest == nil || !job.CreationTimestamp.Before(&latest.CreationTimestamp)) {
			latest = job
		}
	}
	if latest == nil {
		return nil, nil
	}
	data, err := json.Marshal(latest)
	if err != nil {
		return nil, fmt.Errorf("read the run %s: %w", latest.Name, err)
	}
	return w.Kind.Runs.Decode(data)
}
