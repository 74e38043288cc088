package watchdog

import (
	"context"
	"maps"
	"time"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/workload"
)

// pollAudited lists the workloads that no cache holds, since Audit mode does not even label them. It does so only in the
// namespaces where a policy in that mode has settings for stuck workloads.
func (d *Watchdog) pollAudited(ctx context.Context) {
	const longestInterval = 2 * time.Minute
	audited := map[string]time.Time{}
	for _, namespace := range d.policies.EnabledNamespaces() {
		set, labels, _ := d.policies.Cached(namespace)
		after, found := set.AuditsStuck(labels)
		if !found {
			continue
		}
		if audited[namespace] = d.polled[namespace]; d.clock.Since(audited[namespace]) >= min(after/2, longestInterval) {
			audited[namespace] = d.clock.Now()
			d.poll(ctx, namespace, admission.Admitter{Policies: set, NamespaceLabels: labels})
		}
	}
	for namespace := range d.polled {
		if _, still := audited[namespace]; !still {
			d.forgetUnmanaged(namespace, nil)
		}
	}
	d.polled = audited
}

func (d *Watchdog) poll(ctx context.Context, namespace string, admitter admission.Admitter) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	workloads, err := d.api.unmanaged(ctx, namespace)
	if err != nil {
		d.log.Error(err, "Cannot list the workloads of a namespace that is audited", "namespace", namespace)
		return
	}
	found := map[Ref]bool{}
	for _, w := range workloads {
		if w.Kind.RunKind() == nil && admitter.Match(w).Mode() == v1alpha1.ModeAudit {
			s := unmanagedSighting(w, d.clock.Now())
			s.UsesAccelerators, found[s.Ref] = admitter.Predict(w).UsesAccelerators(), true
			d.Saw(s)
		}
	}
	d.forgetUnmanaged(namespace, found)
}

// unmanagedSighting knows nothing of the pods, so each poll leaves an active workload in new doubt.
func unmanagedSighting(w *workload.Workload, now time.Time) Sighting {
	s := Sighting{
		Ref: Ref{w.Kind, w.Meta.Namespace, w.Meta.Name}, UID: w.Meta.UID, Created: w.Meta.CreationTimestamp.Time,
		PolicyKind: w.Kind.DisplayName(), State: diagnosis.StateBySpec(w), unmanaged: true,
	}
	if s.State == diagnosis.StateUnknown {
		s.Version = uint64(now.UnixNano())
	}
	s.Lingers = w.Status.Finished() && w.Fields.Cleanup != nil && w.Fields.Cleanup.KeepsPods
	return s
}

func (d *Watchdog) forgetUnmanaged(namespace string, except map[Ref]bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.entries, func(ref Ref, e *entry) bool { return e.unmanaged && ref.Namespace == namespace && !except[ref] })
}
