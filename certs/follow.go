package certs

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	retryInterval = time.Second
	// resyncInterval bounds how long a change goes unnoticed when a watch has silently died.
	resyncInterval = time.Minute
	syncTimeout    = 30 * time.Second
)

// follow calls sync at once, on each change, and at every interval, until the context ends.
// A failure is retried sooner, and logged only when it differs from the one before.
func follow(ctx context.Context, interval time.Duration, changes <-chan struct{}, sync func(context.Context) error) {
	var reported string
	for {
		syncCtx, cancel := context.WithTimeout(ctx, syncTimeout)
		err := sync(syncCtx)
		cancel()

		delay := interval
		if err == nil {
			reported = ""
		} else if delay = min(interval, retryInterval); err.Error() != reported && ctx.Err() == nil {
			reported = err.Error()
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot update the serving certificate")
		}
		select {
		case <-ctx.Done():
			return
		case <-changes:
		case <-time.After(delay):
		}
	}
}

// A watched object is given by empty values of its kind and of that kind's list, and by its key.
type watched struct {
	object client.Object
	list   client.ObjectList
	key    client.ObjectKey
}

// watchAll signals whenever one of the objects changes. It watches each by name, which is what
// lets RBAC grant nothing but those names.
func watchAll(ctx context.Context, c client.WithWatch, objects ...watched) <-chan struct{} {
	changes := make(chan struct{}, 1)
	for _, object := range objects {
		go wait.UntilWithContext(ctx, func(ctx context.Context) { object.watch(ctx, c, changes) }, retryInterval)
	}
	return changes
}

func (w watched) watch(ctx context.Context, c client.WithWatch, changes chan<- struct{}) {
	watcher, err := c.Watch(ctx, w.list, client.InNamespace(w.key.Namespace), client.MatchingFields{"metadata.name": w.key.Name})
	if err != nil {
		logr.FromContextOrDiscard(ctx).V(1).Info("Cannot watch", "name", w.key.Name, "reason", err.Error())
		return
	}
	defer context.AfterFunc(ctx, watcher.Stop)()
	defer watcher.Stop()
	for range watcher.ResultChan() {
		select {
		case changes <- struct{}{}:
		default:
		}
	}
}
