// Package reconciler creates what Muster's pods need beside them: PodGroups, budgets and Services. It also
// lifts the gate of pods that wait for their leader, and has the scheduler try waiting gangs when room frees.
//
// One pass looks at one workload. It sorts the workload's own pods from those that only say so, works out
// from the live workload which objects they need, and writes the difference.
package reconciler

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/steering"
	"github.com/muster-dev/muster/workload"
)

const (
	controllerName = "muster"
	passTimeout    = 2 * time.Minute
	firstRetry     = 100 * time.Millisecond
	// slowestRetry also paces the look at things that no watch reports, such as a node's labels.
	slowestRetry = 30 * time.Second
)

// Options configure the reconciler.
type Options struct {
	Workers int
	// Namespaces limits the reconciler to those namespaces. Empty means all.
	Namespaces []string
	Kinds      *workload.Registry
	Facts      facts.Cluster
	Observer   Observer
}

// clients is all that the reconciler knows of the world.
type clients struct {
	builtin  kubernetes.Interface
	objects  dynamic.Interface
	metadata metadata.Interface
	// cluster reads namespaces from a cache, and direct reads from the API server.
	cluster, direct client.Reader
	events          events.EventRecorder
	clock           clock.PassiveClock
	kinds           *workload.Registry
	facts           facts.Cluster
}

type reconciler struct {
	clients
	caches   *caches
	memories memories
	waker    *waker
	steerer  *steering.Steerer
}

// Setup adds the reconciler to a manager. It runs only on the leader.
func Setup(mgr manager.Manager, options Options) error {
	c, err := connect(mgr)
	if err != nil {
		return fmt.Errorf("create clients: %w", err)
	}
	c.kinds, c.facts = options.Kinds, options.Facts
	r, log := newReconciler(c, options.Namespaces), mgr.GetLogger().WithName("reconciler")
	loop, err := controller.NewTyped(controllerName, mgr, controller.TypedOptions[key]{
		Reconciler:              r,
		MaxConcurrentReconciles: options.Workers,
		ReconciliationTimeout:   passTimeout,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[key](firstRetry, slowestRetry),
		LogConstructor: func(k *key) logr.Logger {
			if k == nil {
				return log
			}
			return log.WithValues("kind", k.kind.DisplayName(), "namespace", k.namespace, "name", k.name)
		},
	})
	if err != nil {
		return fmt.Errorf("create the controller: %w", err)
	}
	return loop.Watch(source.TypedFunc[key](func(term context.Context, queue workqueue.TypedRateLimitingInterface[key]) error {
		r.caches.touched = r.startCensus(term, options.Observer)
		return r.start(term, queue)
	}))
}

func connect(mgr manager.Manager) (c clients, err error) {
	c = clients{cluster: mgr.GetCache(), direct: mgr.GetAPIReader(), events: mgr.GetEventRecorder(controllerName), clock: clock.RealClock{}}
	config := rest.CopyConfig(mgr.GetConfig())
	config.ContentType = runtime.ContentTypeProtobuf // The dynamic client sets its own.
	if c.builtin, err = kubernetes.NewForConfigAndClient(config, mgr.GetHTTPClient()); err != nil {
		return c, err
	}
	if c.metadata, err = metadata.NewForConfigAndClient(config, mgr.GetHTTPClient()); err != nil {
		return c, err
	}
	c.objects, err = dynamic.NewForConfigAndClient(config, mgr.GetHTTPClient())
	return c, err
}

func newReconciler(c clients, namespaces []string) *reconciler {
	return &reconciler{
		clients: c, caches: &caches{clients: c, namespaces: namespaces},
		memories: memories{byKey: map[key]remembered{}}, waker: newWaker(c, namespaces),
		steerer: steering.New(steering.Options{Builtin: c.builtin, Objects: c.objects, Clock: c.clock, Facts: c.facts, Namespaces: namespaces}),
	}
}

func (r *reconciler) start(term context.Context, queue workqueue.TypedRateLimitingInterface[key]) error {
	r.caches.start(term, func(k key) { queue.AddAfter(k, r.memories.delay(k)) })
	r.waker.watchRoom = sync.OnceFunc(func() { r.watchRoom(term, r.caches.watched(), r.waker.stir) })
	go wait.UntilWithContext(term, r.waker.tick, wakeTick)
	go r.steerer.Run(term)
	go wait.UntilWithContext(term, r.watchNewKinds, slowestRetry)
	return nil
}

// Reconcile makes one pass over a workload.
func (r *reconciler) Reconcile(ctx context.Context, k key) (reconcile.Result, error) {
	p := pass{reconciler: r, key: k, memory: r.memories.recall(k)}
	err := p.run(ctx)
	r.memories.keep(k, p.memory, len(p.pods))
	r.waker.note(k, p.refused)
	r.steerer.Expect(k.String(), p.first.followers)
	r.steerer.Note(k.String(), p.steered)
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: time.Duration(p.revisit)}, nil
}
