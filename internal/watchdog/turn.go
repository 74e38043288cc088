package watchdog

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/policy"
)

const (
	// longestPause is how late a change is noticed that no cache shows, such as one of a quota or of the nodes.
	longestPause = 5 * time.Minute
	// renewal keeps a Stuck Event from expiring, which by default it does after an hour.
	renewal = 20 * time.Minute
)

// turn is one workload's part of a sweep. It works on a copy of the entry, so that sightings need not wait for the API server.
type turn struct {
	entry
	dog    *Watchdog
	policy policy.Stuck
	now    time.Time
}

func (t *turn) take(ctx context.Context, read func(context.Context, Ref) (*diagnosis.Snapshot, error)) (err error) {
	// Admission runs in the same process, and must outlive whatever one workload does to a diagnosis.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	if !t.inDoubt() {
		t.findings = findings{told: t.told, pause: t.pause}
		return t.callOff(ctx, t.State)
	}
	if t.Version != t.version {
		t.pause = 0
	}
	t.looked, t.version, t.under, t.notBefore = t.now, t.Version, t.policy, t.now.Add(steadyTime(t.policy))
	t.lookAgain()
	snapshot, err := read(ctx, t.Ref)
	if apierrors.IsNotFound(err) || err == nil && snapshot.Workload.Meta.UID != t.UID {
		return nil // The caches are about to say so.
	} else if err != nil {
		return err
	}
	// A cause that rests on a passing failure would be replaced, with an Event each time.
	if i := slices.IndexFunc(snapshot.Gaps, func(gap diagnosis.Gap) bool { return !gap.Forbidden }); i >= 0 {
		return fmt.Errorf("read %s: %s", snapshot.Gaps[i].Resource, snapshot.Gaps[i].Error)
	}
	report := diagnosis.Diagnose(snapshot)
	if report.State == diagnosis.StateUnknown {
		return errors.New("its pods may not be read")
	}
	if t.state == diagnosis.StateQueued {
		t.cleared = t.now // It may have left its queue only now.
	}
	if t.state = report.State; report.Stuck() == nil {
		return t.clear(ctx, report)
	}
	return t.pursue(ctx, snapshot, report)
}

// lookAgain sets the next look further off each time.
func (t *turn) lookAgain() {
	t.pause = min(max(2*t.pause, steadyTime(t.policy)), longestPause)
	t.next = t.now.Add(t.pause)
}

// lookSoon is for a finding that has yet to prove steady.
func (t *turn) lookSoon() {
	t.pause = 0
	t.lookAgain()
}

// clear follows a look that found the workload not stuck.
func (t *turn) clear(ctx context.Context, report *diagnosis.Report) error {
	t.lasting, t.ran = streak{}, t.ran || report.State == diagnosis.StateRunning && !t.Staged
	if held := t.cause.extend("", t.now); t.told != nil && held < steadyTime(t.policy) {
		t.lookSoon()
		return nil
	}
	t.stuck = nil
	// Time alone gives a cause to pods that are on their way up, and no cache shows a queue.
	if state := report.State; state != diagnosis.StatePending && state != diagnosis.StateStarting && state != diagnosis.StateQueued && !t.Lingers {
		t.cleared, t.next = t.now, time.Time{}
	}
	return t.callOff(ctx, report.State)
}

// pursue follows a look that found a cause.
func (t *turn) pursue(ctx context.Context, snapshot *diagnosis.Snapshot, report *diagnosis.Report) error {
	cause, since := report.Stuck(), latest(report.Since.Time, t.earliest())
	held := t.cause.extend(cause.ID, t.now)
	if due := since.Add(t.policy.After); t.told == nil && t.now.Before(due) {
		t.stuck, t.next, t.notBefore = nil, due, due
		return nil
	}
	t.stuck = &stuck{cause: cause.ID, held: report.Held}
	fault := t.lastingFault(snapshot, report)
	var err error
	switch {
	case t.told != nil && t.told.cause != cause.ID && held < steadyTime(t.policy):
		t.stuck.cause = t.told.cause
		t.lookSoon()
	case t.told == nil || t.told.cause != cause.ID:
		err = t.tell(ctx, stuckNotice(report, t.now.Sub(since), t.rehearsal(fault), t.now))
	case t.now.Sub(t.told.last) >= renewal:
		err = t.tell(ctx, t.told.renewed(t.now))
	}
	return errors.Join(err, t.suspendFor(ctx, snapshot, report, fault))
}

// tell writes a Stuck Event, or renews the one that stands.
func (t *turn) tell(ctx context.Context, n *notice) error {
	err := t.dog.api.announce(ctx, t.subject(), t.Ref, n)
	if err == nil {
		t.told = n
	}
	return err
}

// callOff writes Unstuck, if a Stuck Event stands.
func (t *turn) callOff(ctx context.Context, state diagnosis.State) error {
	if t.told == nil {
		return nil
	}
	err := t.dog.api.announce(ctx, t.subject(), t.Ref, unstuckNotice(t.told.cause, state, t.now))
	if err == nil {
		t.told = nil
	}
	return err
}
