package watchdog

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/muster-dev/muster/internal/diagnosis"
)

// fault is a reason to suspend a workload.
type fault struct {
	*diagnosis.Cause
	since time.Time
}

// lastingFault returns what the policy would have the workload suspended for, in whichever mode, or nil.
func (t *turn) lastingFault(snapshot *diagnosis.Snapshot, report *diagnosis.Report) *fault {
	if len(report.Held) == 0 {
		return nil
	}
	// One that is not to be suspended may still be part of a deadlock.
	outlook, w := diagnosis.Foresee(snapshot, report), snapshot.Workload
	t.stuck.shortage = outlook.Shortage
	neverRan := !t.ran && !outlook.Ran && (outlook.NeverRan || t.watched)
	if t.policy.SuspendedBy == "" || !neverRan || outlook.InKueue || w.SuspendPath() == nil || w.Meta.DeletionTimestamp != nil {
		return nil
	}
	t.stuck.mayYield = t.enforced()
	switch {
	case outlook.Lasting != nil:
		return &fault{outlook.Lasting, outlook.Since}
	case outlook.Shortage != nil && t.dog.mustYield(&t.entry):
		cause := *outlook.Shortage.Cause
		cause.Summary += ", since other workloads that are placed in part hold the rest and wait too"
		cause.Remedy = "Wait for those to start. A gang scheduler prevents this."
		return &fault{&cause, outlook.Shortage.Since}
	}
	return nil
}

func (t *turn) enforced() bool {
	return t.policy.Enforced && !t.unmanaged
}

// rehearsal says what a policy that is not enforced would have done.
func (t *turn) rehearsal(f *fault) string {
	if f == nil || t.enforced() {
		return ""
	}
	return fmt.Sprintf("In Enforce mode, the policy %q would suspend it.", t.policy.SuspendedBy)
}

// suspendFor acts once the fault itself has lasted the whole period, and more than one look has found it.
func (t *turn) suspendFor(ctx context.Context, snapshot *diagnosis.Snapshot, report *diagnosis.Report, f *fault) error {
	if f == nil || !t.enforced() {
		t.lasting = streak{}
		return nil
	}
	if t.lasting.extend(f.ID, t.now) < steadyTime(t.policy) || t.now.Sub(latest(f.since, t.earliest())) < t.policy.After {
		t.lookSoon()
		return nil
	}
	n := suspendedNotice(f.Cause, report.Held, t.policy.SuspendedBy, t.now)
	switch err := t.dog.api.suspend(ctx, snapshot.Workload, diagnosis.SuspensionRecord(t.now, describe(f.Cause))); {
	case apierrors.IsConflict(err): // It has changed since it was read.
		t.lookSoon()
		return nil
	case apierrors.IsForbidden(err): // The policy's Ready condition says why.
		t.dog.log.V(1).Info("May not suspend a stuck workload", "kind", t.Kind.DisplayName(), "namespace", t.Namespace, "name", t.Name, "cause", err.Error())
		return nil
	case err != nil:
		return fmt.Errorf("suspend it: %w", err)
	}
	t.dog.log.Info("Suspended a stuck workload", "kind", t.Kind.DisplayName(), "namespace", t.Namespace, "name", t.Name, "cause", f.ID, "policy", t.policy.SuspendedBy)
	t.findings = findings{cleared: t.now}
	return t.dog.api.announce(ctx, t.subject(), t.Ref, n)
}
