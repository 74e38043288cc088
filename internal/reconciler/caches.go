package reconciler

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

const byKey = "key"

// cached is a pod, an owner or an object.
type cached interface {
	header() *entry
}

// caches watches informers. A resource that is not served is not watched until
// a pass asks for it, so a CRD can come and go. The manager's cache can do neither that, nor keep anything
// but whole objects.
type caches struct {
	clients
	// namespaces is empty for all.
	namespaces []string
	// changed is told of each workload that may need a pass.
	changed func(key)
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
	for _, namespace := range c.watched() {
		for _, f := range standingInformers(c.kinds) {
			c.ensure(f, namespace)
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

func (c *caches) placeOf(f informerSpec, namespace string) place {
	if len(c.namespaces) == 0 {
		namespace = metav1.NamespaceAll
	}
	return place{f.resource, f.selector, namespace}
}

// await starts to watch an informer if need be, and waits until its cache is filled. The error is
// NotFound if the resource is not served.
func (c *caches) await(ctx context.Context, f informerSpec, namespace string) error {
	if err := c.ensure(f, namespace).await(ctx); err != nil {
		return fmt.Errorf("watch %s: %w", f.resource.GroupResource(), err)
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

// lookUp returns what the cache of an informer holds for a workload. That is nothing if the informer is
// not watched or cannot be; a caller that must tell the two apart calls await first.
func lookUp[T cached](ctx context.Context, c *caches, f informerSpec, k key) []T {
	c.mu.Lock()
	i := c.running[c.placeOf(f, k.namespace)]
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

func (c *caches) ensure(f informerSpec, namespace string) *informer {
	at := c.placeOf(f, namespace)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running[at] == nil {
		c.running[at] = c.run(f, at)
	}
	return c.running[at]
}

func (c *caches) run(f informerSpec, at place) *informer {
	ctx, stop := context.WithCancel(c.term)
	source, example := c.listWatch(at)
	i := &informer{SharedIndexInformer: cache.NewSharedIndexInformerWithOptions(source, example,
		cache.SharedIndexInformerOptions{Indexers: cache.Indexers{byKey: indexByKey}, ObjectDescription: at.resource.String()})}
	_, err := i.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: c.notify, UpdateFunc: c.notifyOfUpdate, DeleteFunc: c.notify})
	err = errors.Join(err, i.SetTransform(func(item any) (any, error) {
		if source, whole := item.(runtime.Object); whole {
			return f.digest(c.kinds, source, c.clock.Now()), nil
		}
		return item, nil
	}), i.SetWatchErrorHandlerWithContext(func(ctx context.Context, r *cache.Reflector, err error) {
		if apierrors.IsNotFound(err) {
			c.forget(at)
			stop()
		} else {
			cache.DefaultWatchErrorHandler(ctx, r, err)
		}
		i.failure.Store(&err)
	}))
	if err != nil {
		panic(err) // These fail only on an informer that has started.
	}
	go i.RunWithContext(ctx)
	return i
}

func (c *caches) forget(at place) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.running, at)
}

func (c *caches) listWatch(at place) (cache.ListerWatcher, runtime.Object) {
	if at.resource == podInformer.resource {
		pods := c.core.Pods(at.namespace)
		return cache.ToListWatcherWithWatchListSemantics(selecting(at.selector, pods.List, pods.Watch), c.core), &corev1.Pod{}
	}
	objects := c.objects.Resource(at.resource).Namespace(at.namespace)
	return cache.ToListWatcherWithWatchListSemantics(selecting(at.selector, objects.List, objects.Watch), c.objects), &unstructured.Unstructured{}
}

func selecting[List runtime.Object](selector string, list func(context.Context, metav1.ListOptions) (List, error), follow cache.WatchFuncWithContext) *cache.ListWatch {
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector = selector
			return list(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = selector
			return follow(ctx, options)
		},
	}
}

func indexByKey(item any) ([]string, error) {
	if k := item.(cached).header().key; k.kind != nil {
		return []string{k.String()}, nil
	}
	return nil, nil
}

func (c *caches) notify(item any) {
	if tombstone, missed := item.(cache.DeletedFinalStateUnknown); missed {
		item = tombstone.Obj
	}
	if item, known := item.(cached); known && item.header().key.kind != nil {
		c.changed(item.header().key)
	}
}

func (c *caches) notifyOfUpdate(before, after any) {
	if p, isPod := after.(*pod); isPod && p.same(before.(*pod)) {
		return
	}
	c.notify(before)
	c.notify(after)
}
