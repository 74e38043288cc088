package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/muster-dev/muster/internal/facts"
)

// Watched are facts that are kept current.
type Watched struct {
	facts.Cluster
	watcher *watcher
}

// Await returns once each list has been tried, or with the context's error.
func (w Watched) Await(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(context.Context) (bool, error) { return w.watcher.ready(nil) == nil, nil })
}

// Watch keeps facts current for as long as the manager runs. Empty namespaces means all.
func Watch(mgr manager.Manager, namespaces []string) (Watched, error) {
	c, err := connect(mgr.GetConfig(), namespaces)
	if err != nil {
		return Watched{}, err
	}
	w := newWatcher(c, mgr.GetLogger().WithName("facts"))
	if err := errors.Join(mgr.Add(w), mgr.AddReadyzCheck("facts", w.ready)); err != nil {
		return Watched{}, fmt.Errorf("watch cluster facts: %w", err)
	}
	return Watched{Cluster: c, watcher: w}, nil
}

// source is an informer of any type.
type source interface {
	load(context.Context) (position, error)
	watch(context.Context, *position) error
	settled() bool
	String() string
}

type watcher struct {
	cluster *store
	log     logr.Logger
	// retry spaces the readings of a list. Its cap is how late a new CRD, or a new right, is noticed.
	retry      wait.Backoff
	summarized atomic.Bool
}

func newWatcher(c *store, log logr.Logger) *watcher {
	return &watcher{cluster: c, log: log, retry: wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.2, Steps: 5, Cap: 10 * time.Second}}
}

// NeedLeaderElection is false, since every replica answers admission requests.
func (*watcher) NeedLeaderElection() bool { return false }

func (w *watcher) Start(ctx context.Context) error {
	var group sync.WaitGroup
	for _, s := range w.cluster.sources() {
		group.Go(func() { w.follow(ctx, s) })
	}
	group.Go(func() { w.summarize(ctx) })
	group.Wait()
	return nil
}

// ready waits for one attempt at each list. A list that cannot be read costs warnings, and must not cost admission.
func (w *watcher) ready(*http.Request) error {
	if !w.summarized.Load() || slices.ContainsFunc(w.cluster.sources(), func(s source) bool { return !s.settled() }) {
		return errors.New("cluster facts are still being read")
	}
	return nil
}

func (w *watcher) follow(ctx context.Context, s source) {
	retry, logged := w.retry, ""
	for ctx.Err() == nil {
		at, err := s.load(ctx)
		for err == nil && ctx.Err() == nil {
			started := time.Now()
			if err = s.watch(ctx, &at); time.Since(started) > w.retry.Cap {
				retry, logged = w.retry, ""
			} else if err == nil {
				break // A watch that keeps ending at once must not spin.
			}
		}
		if worthLogging(err) && ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			w.log.Error(err, "Cannot follow a list; the warnings that need it are off until it is read again")
		}
		pause(ctx, retry.Step())
	}
}

// worthLogging leaves out a CRD that is not installed, and a watch that is merely too old to resume.
func worthLogging(err error) bool {
	return err != nil && !apierrors.IsNotFound(err) && !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err)
}

// summarize indexes the nodes after each change, off the path of requests. It rests in proportion to
// its work, so a small cluster's changes show at once and a large one's churn takes a small share of a core.
func (w *watcher) summarize(ctx context.Context) {
	const restPerWork, longestRest = 20, 5 * time.Second
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.cluster.nodes.changed:
		}
		started := time.Now()
		w.cluster.summarize()
		w.summarized.Store(true)
		pause(ctx, min(restPerWork*time.Since(started), longestRest))
	}
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
