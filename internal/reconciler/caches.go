package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic/dynamicinformer"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"
)

const byKey = "key"

// cached is a pod, an owner or an object.
type cached interface {
	header() *entry
}

// caches runs the informers. A resource that is not served is not watched until
// a pass asks for it, so a CRD can come and go. The manager's cache can do neither that, nor keep anything
// but whole objects.
type caches struct {
	clients
	// namespaces is empty for all.
	namespaces []string
	// changed is told of each workload that may need a pass.
	changed func(key)
	// touched, unless nil, is told of each change to a workload or its pods.
	touched func(key)
	// term ends the watches.
	term context.Context

	mu      sync.Mutex
	running map[place]*informer
}

// place is one informer in one namespace, or in all.
type place struct {
	resource            schema.GroupVersionResource
	selector, namespace string
}

type informer struct {
	cache.SharedIndexInformer
	failure atomic.Pointer[error]
}

func (c *caches) start(term context.Context, changed func(key)) {
	c.term, c.changed, c.running = term, changed, map[place]*informer{}
	c.ensureStanding()
}

func (c *caches) ensureStanding() {
	for _, namespace := range c.watched() {
		for _, spec := range standingInformers(c.kinds) {
			c.ensure(spec, namespace)
		}
	}
}

// watched returns the namespaces that each need a watch of their own.
func (c *caches) watched() []string {
	if len(c.namespaces) == 0 {
		return []string{metav1.NamespaceAll}
	}
	return c.namespaces
}

func (c *caches) placeOf(spec informerSpec, namespace string) place {
	if len(c.namespaces) == 0 {
		namespace = metav1.NamespaceAll
	}
	return place{spec.resource, spec.selector, namespace}
}

// await starts an informer if need be, and waits until its cache is filled. The error is
// NotFound if the resource is not served.
func (c *caches) await(ctx context.Context, spec informerSpec, namespace string) error {
	if err := c.ensure(spec, namespace).await(ctx); err != nil {
		return fmt.Errorf("watch %s: %w", spec.resource.GroupResource(), err)
	}
	return nil
}

func (i *informer) await(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		if failure := i.failure.Load(); failure != nil && !i.HasSynced() {
			return false, *failure
		}
		return i.HasSynced(), nil
	})
}

// lookUp returns what the cache of an informer holds for a workload. That is nothing if the informer
// does not run or cannot; a caller that must tell the two apart calls await first.
func lookUp[T cached](ctx context.Context, c *caches, spec informerSpec, k key) []T {
	c.mu.Lock()
	i := c.running[c.placeOf(spec, k.namespace)]
	c.mu.Unlock()
	if i == nil || i.await(ctx) != nil {
		return nil
	}
	items, _ := i.GetIndexer().ByIndex(byKey, k.String()) // It fails only for an unknown index.
	found := make([]T, len(items))
	for n, item := range items {
		found[n] = item.(T)
	}
	return found
}

func (c *caches) ensure(spec informerSpec, namespace string) *informer {
	at := c.placeOf(spec, namespace)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running[at] == nil {
		c.running[at] = c.run(spec, at)
	}
	return c.running[at]
}

func (c *caches) run(spec informerSpec, at place) *informer {
	ctx, stop := context.WithCancel(c.term)
	i := &informer{SharedIndexInformer: c.newInformer(at)}
	_, err := i.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: c.notify, UpdateFunc: c.notifyOfUpdate, DeleteFunc: c.notify})
	digest := func(source runtime.Object) cached { return spec.digest(c.kinds, source, c.clock.Now()) }
	err = errors.Join(err, i.SetTransform(keeping(digest)), i.SetWatchErrorHandlerWithContext(func(ctx context.Context, r *cache.Reflector, err error) {
		if apierrors.IsNotFound(err) {
			c.forget(at)
			stop()
		} else {
			cache.DefaultWatchErrorHandler(ctx, r, err)
		}
		i.failure.Store(&err)
	}))
	utilruntime.Must(err) // These fail only on an informer that has started.
	go i.RunWithContext(ctx)
	return i
}

func (c *caches) forget(at place) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.running, at)
}

func (c *caches) newInformer(at place) cache.SharedIndexInformer {
	indexers, selecting := cache.Indexers{byKey: indexByKey}, func(options *metav1.ListOptions) { options.LabelSelector = at.selector }
	if at.resource == podInformer.resource {
		return coreinformers.NewFilteredPodInformer(c.builtin, at.namespace, 0, indexers, selecting)
	}
	return dynamicinformer.NewFilteredDynamicInformer(c.objects, at.resource, at.namespace, 0, indexers, selecting).Informer()
}

func indexByKey(item any) (keys []string, _ error) {
	e := item.(cached).header()
	for _, k := range []key{e.key, e.top} {
		if k.kind != nil {
			keys = append(keys, k.String())
		}
	}
	return keys, nil
}

func (c *caches) notify(item any) {
	if tombstone, missed := item.(cache.DeletedFinalStateUnknown); missed {
		item = tombstone.Obj
	}
	if item, known := item.(cached); known && item.header().key.kind != nil {
		c.changed(item.header().key)
		c.touch(item.header())
	}
}

func (c *caches) touch(e *entry) {
	if k := cmp.Or(e.top, e.key); c.touched != nil && k.kind != nil {
		c.touched(k)
	}
}

func (c *caches) notifyOfUpdate(before, after any) {
	if p, isPod := after.(*pod); isPod && p.same(before.(*pod)) {
		if p.health != before.(*pod).health {
			c.touch(p.header())
		}
		return
	}
	c.notify(before)
	c.notify(after)
}
