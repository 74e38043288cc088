// Package watchdog notices stuck workloads on the leader. It writes their Events, keeps their gauges and, where a
// policy asks for that, suspends them.
//
// It is told what the reconciler's caches show of each workload. Only one that has been in doubt for its policy's
// whole period gets a look, which reads it from the API server and diagnoses it as "muster explain" does.
package watchdog

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

const (
	tick = time.Second
	// longestSweep bounds the age of the lists that a sweep's looks share.
	longestSweep = 10 * time.Second
	lookTimeout  = time.Minute
)

// Policies gives, with no API call, the policies in force and the labels of an enabled namespace.
type Policies interface {
	Cached(namespace string) (set policy.Set, labels map[string]string, enabled bool)
	EnabledNamespaces() []string
}

// apiServer is all that the watchdog asks of the API server.
type apiServer interface {
	// survey returns a function that reads one workload after another, and shares lists among them.
	survey(match func(*workload.Workload) policy.Selection) func(context.Context, Ref) (*diagnosis.Snapshot, error)
	unmanaged(ctx context.Context, namespace string) ([]*workload.Workload, error)
	// recall returns the Stuck Events that no later Event has called off.
	recall(context.Context) (map[subject]*notice, error)
	announce(context.Context, subject, Ref, *notice) error
	suspend(ctx context.Context, w *workload.Workload, record string) error
}

// subject is what an Event is about. The namespace is part of it, since anyone can write an Event that names any UID.
type subject struct {
	namespace string
	uid       types.UID
}

// Watchdog is for one term of a leader.
type Watchdog struct {
	api      apiServer
	policies Policies
	clock    clock.PassiveClock
	log      logr.Logger
	started  time.Time

	mu      sync.Mutex
	entries map[Ref]*entry

	// These belong to the sweep. Recalled is nil until the earlier leaders' Events have been read.
	recalled map[subject]*notice
	polled   map[string]time.Time
	// resting is set after a failure to read those.
	resting time.Time
}

func newWatchdog(api apiServer, policies Policies, clock clock.PassiveClock, log logr.Logger) *Watchdog {
	return &Watchdog{
		api: api, policies: policies, clock: clock, log: log, started: clock.Now(),
		entries: map[Ref]*entry{}, polled: map[string]time.Time{},
	}
}

// Start sweeps until the term ends. The gauges exist for just as long.
func (d *Watchdog) Start(term context.Context) error {
	if err := metrics.Registry.Register(gauges{d}); err != nil {
		return err
	}
	defer metrics.Registry.Unregister(gauges{d})
	wait.UntilWithContext(term, d.sweep, tick)
	return nil
}

// sweep gives a turn to each workload that is due.
func (d *Watchdog) sweep(ctx context.Context) {
	if !d.recall(ctx) {
		return
	}
	d.pollAudited(ctx)
	began, read := d.clock.Now(), d.api.survey(d.match)
	for _, t := range d.due(began) {
		if ctx.Err() != nil || d.clock.Since(began) > longestSweep {
			return
		}
		t.now = d.clock.Now()
		ctx, cancel := context.WithTimeout(ctx, lookTimeout)
		err := t.take(ctx, read)
		cancel()
		if err != nil {
			d.log.Error(err, "Cannot finish a look at a workload that may be stuck", "kind", t.Kind.DisplayName(), "namespace", t.Namespace, "name", t.Name)
			t.lookAgain()
			t.retry = t.next
		}
		d.keep(t)
	}
}

// recall says whether it is known which workloads have been reported already.
func (d *Watchdog) recall(ctx context.Context) bool {
	const rest = 30 * time.Second
	if d.recalled == nil && !d.clock.Now().Before(d.resting) {
		ctx, cancel := context.WithTimeout(ctx, lookTimeout)
		defer cancel()
		var err error
		if d.recalled, err = d.api.recall(ctx); err != nil {
			d.log.Error(err, "Cannot read earlier Events; no stuck workload is reported until that works")
			d.recalled, d.resting = nil, d.clock.Now().Add(rest)
		}
	}
	return d.recalled != nil
}

// due returns the turns in the order of their namespaces, within which lists are shared.
func (d *Watchdog) due(now time.Time) (turns []*turn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.entries {
		if earlier := d.recalled[e.subject()]; earlier != nil {
			e.told = earlier
			delete(d.recalled, e.subject())
		}
		if !e.inDoubt() && e.told == nil {
			e.findings = findings{cleared: e.cleared}
			continue
		}
		if set, labels, enabled := d.policies.Cached(e.Namespace); enabled {
			target := policy.Target{Kind: e.PolicyKind, NamespaceLabels: labels, UsesAccelerators: func() bool { return e.UsesAccelerators }}
			if stuck := set.Select(target).Stuck(); e.isDue(now, stuck) {
				turns = append(turns, &turn{dog: d, entry: *e, policy: stuck})
			}
		}
	}
	slices.SortFunc(turns, func(a, b *turn) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return turns
}

// keep stores what a turn has found. The sightings have moved on meanwhile.
func (d *Watchdog) keep(t *turn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if e := d.entries[t.Ref]; e != nil && e.UID == t.UID {
		e.findings, e.ran = t.findings, e.ran || t.ran
	}
}

// match is for the rules that a diagnosis runs.
func (d *Watchdog) match(w *workload.Workload) policy.Selection {
	set, labels, _ := d.policies.Cached(w.Meta.Namespace)
	return admission.Admitter{Policies: set, NamespaceLabels: labels}.Match(w)
}
