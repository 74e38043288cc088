package cluster

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

const (
	pageSize    = 250
	pageTimeout = 30 * time.Second
	// watchSeconds ends a watch whose connection has died unnoticed.
	watchSeconds = int64(600)
)

// informer is a trimmed copy of one list. client-go's will not do: it holds a whole list untrimmed while
// it reads it, and cannot say that a list is absent or forbidden.
type informer[T any] struct {
	name string
	// versions are the places where the list may be served, the preferred one first.
	versions []cache.ListerWatcherWithContext
	trim     func(runtime.Object) T
	// changed has a value once the items differ from what its receiver last saw.
	changed chan struct{}
	// tried says that the first reading is over, whatever came of it.
	tried atomic.Bool

	mu sync.RWMutex
	// items is by namespace and then by name. It is nil while the list is not known.
	items map[string]map[string]T
}

func newInformer[O runtime.Object, T any](name string, trim func(O) T, versions ...cache.ListerWatcherWithContext) *informer[T] {
	return &informer[T]{
		name: name, versions: versions, changed: make(chan struct{}, 1),
		trim: func(object runtime.Object) T { return trim(object.(O)) },
	}
}

func (i *informer[T]) String() string { return i.name }

// list returns the items of one namespace in order of name, and whether they are known.
func (i *informer[T]) list(namespace string) ([]T, bool) {
	if i == nil {
		return nil, false
	}
	i.mu.RLock()
	defer i.mu.RUnlock()
	named := i.items[namespace]
	if len(named) == 0 {
		return []T{}, i.items != nil
	}
	items := make([]T, 0, len(named))
	for _, name := range slices.Sorted(maps.Keys(named)) {
		items = append(items, named[name])
	}
	return items, true
}

// position is where a watch takes up from a list.
type position struct {
	source          cache.ListerWatcherWithContext
	resourceVersion string
}

// load reads the list. After an error it is not known.
func (i *informer[T]) load(ctx context.Context) (at position, err error) {
	var items map[string]map[string]T
	for _, at.source = range i.versions {
		if items, at.resourceVersion, err = i.read(ctx, at.source); !apierrors.IsNotFound(err) {
			break
		}
	}
	i.mu.Lock()
	i.items = items
	i.mu.Unlock()
	i.tried.Store(true)
	i.signal()
	return at, err
}

func (i *informer[T]) read(ctx context.Context, source cache.ListerWithContext) (map[string]map[string]T, string, error) {
	var resourceVersion string
	pages := &pager.ListPager{PageSize: pageSize, PageFn: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		ctx, cancel := context.WithTimeout(ctx, pageTimeout)
		defer cancel()
		page, err := source.ListWithContext(ctx, options)
		if err == nil {
			resourceVersion, err = meta.NewAccessor().ResourceVersion(page)
		}
		return page, err
	}}
	items := map[string]map[string]T{}
	err := pages.EachListItem(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		put(items, object.(metav1.Object), i.trim(object))
		return nil
	})
	if err != nil {
		return nil, "", fmt.Errorf("list %s: %w", i.name, err)
	}
	return items, resourceVersion, nil
}

// watch applies changes until the server ends the watch, and moves the position along.
func (i *informer[T]) watch(ctx context.Context, at *position) error {
	watcher, err := at.source.WatchWithContext(ctx, metav1.ListOptions{
		ResourceVersion: at.resourceVersion, AllowWatchBookmarks: true, TimeoutSeconds: new(watchSeconds),
	})
	if err != nil {
		return fmt.Errorf("watch %s: %w", i.name, err)
	}
	defer watcher.Stop()
	defer context.AfterFunc(ctx, watcher.Stop)()
	for event := range watcher.ResultChan() {
		if event.Type == watch.Error {
			return fmt.Errorf("watch %s: %w", i.name, apierrors.FromObject(event.Object))
		}
		at.resourceVersion = event.Object.(metav1.Object).GetResourceVersion()
		if event.Type != watch.Bookmark && i.apply(event) {
			i.signal()
		}
	}
	return nil
}

// apply reports whether the event changed anything. Most are heartbeats, which do not.
func (i *informer[T]) apply(event watch.Event) bool {
	object, item := event.Object.(metav1.Object), i.trim(event.Object)
	i.mu.Lock()
	defer i.mu.Unlock()
	named := i.items[object.GetNamespace()]
	if event.Type == watch.Deleted {
		if delete(named, object.GetName()); len(named) == 0 {
			delete(i.items, object.GetNamespace())
		}
		return true
	}
	if old, found := named[object.GetName()]; found && reflect.DeepEqual(old, item) {
		return false
	}
	put(i.items, object, item)
	return true
}

func (i *informer[T]) signal() {
	select {
	case i.changed <- struct{}{}:
	default:
	}
}

func (i *informer[T]) settled() bool {
	return i.tried.Load()
}

func put[T any](items map[string]map[string]T, at metav1.Object, item T) {
	if items[at.GetNamespace()] == nil {
		items[at.GetNamespace()] = map[string]T{}
	}
	items[at.GetNamespace()][at.GetName()] = item
}
