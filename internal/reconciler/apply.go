package reconciler

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
)

const (
	// cacheLag is how long a write is taken to be on its way to the cache, and so is not made again.
	cacheLag = 2 * time.Second
	// mostFailures ends a pass early. The cause is seldom particular to one object.
	mostFailures = 10
)

// apply writes the difference between the objects that exist and those that are desired.
func (p *pass) apply(ctx context.Context, wanted map[objectID]desired) error {
	var failures []error
	attempt := func(id objectID, act action, write func() error) {
		if _, underWay := p.memory.written[id]; underWay || len(failures) >= mostFailures {
			return
		}
		if err := p.report(ctx, id, act, write()); err != nil {
			failures = append(failures, err)
		}
	}
	inUse := p.namesInUse()
	for id, o := range p.existing {
		want, isDesired := wanted[id]
		switch own := p.owner != nil && o.controller.UID == p.owner.UID; {
		case o.terminating():
			if slices.Contains(o.finalizers, id.dependent.traits.Finalizer) && (want.needed || !inUse.Has(id.name)) {
				attempt(id, updating, func() error { return p.unprotect(ctx, id, o) })
			}
		case own && isDesired && bytes.Equal(o.spec, want.spec):
		case own && isDesired && id.dependent.traits.FixedMinimum:
			attempt(id, deleting, func() error { return p.delete(ctx, id, o) }) // A later pass creates it anew.
		case own && isDesired:
			attempt(id, updating, func() error { return p.update(ctx, id, o, want.spec) })
		case own && p.awaitsLeaders && id.dependent != budgets: // A leader may come back at its old revision.
		// What an earlier workload of the same name has left goes at once, and the next pass creates it anew.
		case want.needed, !own && o.controller.UID != "", id.dependent == budgets, !inUse.Has(id.name):
			attempt(id, deleting, func() error { return p.delete(ctx, id, o) })
		}
	}
	missing, err := p.missing(ctx, wanted)
	for _, id := range missing {
		attempt(id, creating, func() error { return p.create(ctx, id, wanted[id]) })
	}
	return errors.Join(append(failures, err)...)
}

// namesInUse returns the gangs and Services that unfinished pods name. A gated pod of a workload that has
// stopped will never run.
func (p *pass) namesInUse() sets.Set[string] {
	inUse := sets.New[string]()
	for _, pod := range p.pods {
		if !pod.finished() && (p.active() || !pod.gated) {
			inUse.Insert(pod.gang, pod.service)
		}
	}
	return inUse
}

// missing returns the objects to create. There are none in a namespace that is not enabled: nobody has
// admitted the plans there.
func (p *pass) missing(ctx context.Context, wanted map[objectID]desired) (ids []objectID, err error) {
	for id, want := range wanted {
		if want.needed && p.existing[id] == nil {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	namespace := metadataOf("Namespace")
	if err := p.cluster.Get(ctx, client.ObjectKey{Name: p.key.namespace}, namespace); err != nil {
		return nil, fmt.Errorf("get the namespace: %w", err)
	}
	if namespace.Labels[api.LabelEnabled] != "true" || namespace.DeletionTimestamp != nil {
		p.revisit.within(slowestRetry)
		return nil, nil
	}
	return ids, nil
}

func metadataOf(kind string) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: corev1.SchemeGroupVersion.String(), Kind: kind}}
}
