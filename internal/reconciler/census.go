package reconciler

import (
	"context"
	"slices"

	"k8s.io/client-go/util/workqueue"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/watchdog"
)

// Observer is told what the caches show of each workload.
type Observer interface {
	Saw(watchdog.Sighting)
	Lost(watchdog.Ref)
}

// census tells an observer of each change. It has a queue of its own, since most changes are worth no pass, and a
// pass may wait for the API server.
type census struct {
	*reconciler
	observer Observer
	queue    workqueue.TypedDelayingInterface[key]
}

func (r *reconciler) startCensus(term context.Context, observer Observer) (touched func(key)) {
	c := &census{reconciler: r, observer: observer, queue: workqueue.NewTypedDelayingQueue[key]()}
	context.AfterFunc(term, c.queue.ShutDown)
	go func() {
		for k, over := c.queue.Get(); !over; k, over = c.queue.Get() {
			c.count(term, k)
			c.queue.Done(k)
		}
	}()
	return func(k key) { c.queue.AddAfter(k, r.memories.delay(k)) }
}

func (c *census) count(ctx context.Context, k key) {
	ref := watchdog.Ref{Kind: k.kind, Namespace: k.namespace, Name: k.name}
	workloads := workloadInformer(k.kind, managedSelector)
	if len(k.kind.Children) > 0 {
		c.caches.ensure(workloads, k.namespace) // Its CRD may have come late, and passes may be about its children alone.
	}
	owners := lookUp[*owner](ctx, c.caches, workloads, k)
	i := slices.IndexFunc(owners, func(o *owner) bool { return o.Name == k.name && o.outline != nil && o.top.kind == nil })
	if i < 0 {
		c.observer.Lost(ref)
		return
	}
	o := owners[i]
	s := c.outlineOf(ctx, o).sight(lookUp[*pod](ctx, c.caches, podInformer, k))
	s.Ref, s.UID = ref, o.UID
	c.observer.Saw(s)
}

// outlineOf gives a workload without templates the roles of its delegate, once that exists.
func (c *census) outlineOf(ctx context.Context, o *owner) *outline {
	delegate := o.key.kind.Delegate()
	if delegate == nil {
		return o.outline
	}
	joined := *o.outline
	for _, made := range lookUp[*owner](ctx, c.caches, workloadInformer(delegate.Kind, managedSelector), o.key) {
		if made.outline != nil && o.is(made.controller) {
			joined.roles, joined.usesAccelerators = made.outline.roles, made.outline.usesAccelerators
		}
	}
	return &joined
}

// sight tells from the pods what the spec and the status leave open.
func (o *outline) sight(pods []*pod) watchdog.Sighting {
	s := watchdog.Sighting{Created: o.created, PolicyKind: o.policyKind, UsesAccelerators: o.usesAccelerators, State: o.state, Version: o.version}
	var unplaced, unready bool
	live, succeeded := map[string]int64{}, map[string]int64{}
	for _, p := range pods {
		s.Version += p.health.version
		switch role := o.roleName(p.member); {
		case p.succeeded:
			succeeded[role]++
		case p.live():
			live[role]++
			unplaced, unready = unplaced || p.node == "", unready || !p.health.ready
			s.Crashing = s.Crashing || p.health.restarted && !p.health.ready
			s.Lingers = s.Lingers || o.finished && p.node != "" && p.health.usesAccelerators
		}
	}
	var short bool
	switch short, s.Staged = o.missing(live, succeeded); {
	case s.State != diagnosis.StateUnknown:
	case unplaced || len(pods) == 0 || short:
		s.State = diagnosis.StatePending
	case unready:
		s.State = diagnosis.StateStarting
	default:
		s.State = diagnosis.StateRunning
	}
	return s
}
