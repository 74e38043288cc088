package diagnosis

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// failure is how and when one pod went wrong.
type failure struct {
	pod *pod
	id  string
	// how ends a sentence that starts with the pod's name.
	how     string
	message string
	at      time.Time
	// container is nil where the pod failed as a whole.
	container *corev1.ContainerStatus
	// signalled says that the container was told to stop, and so is unlikely to have begun it.
	signalled bool
	// neverRan says that the runtime could not start the container's command, so there is no log.
	neverRan bool
}

const (
	evicted         = "evicted"
	outOfMemory     = "out-of-memory"
	crashLoop       = "crash-loop"
	containerFailed = "container-failed"
	podFailed       = "pod-failed"
	deadline        = "deadline"
)

// failure returns nil for a pod that has not failed, or that did so only because it was deleted.
func (p *pod) failure() *failure {
	f := p.containerFailure()
	if disruption := p.condition(corev1.DisruptionTarget); disruption.Status == corev1.ConditionTrue || p.Status.Reason == "Evicted" {
		at := disruption.LastTransitionTime.Time
		if at.IsZero() {
			at = p.endTime(f)
		}
		return &failure{pod: p, id: evicted, how: "was evicted", message: cmp.Or(p.Status.Message, disruption.Message), at: at}
	}
	if p.DeletionTimestamp != nil {
		deleted := p.DeletionTimestamp.Add(-time.Duration(ptr.Deref(p.DeletionGracePeriodSeconds, 0)) * time.Second)
		if f == nil || f.at.After(deleted) || f.signalled {
			return nil
		}
	}
	switch {
	case p.Status.Phase != corev1.PodFailed:
		return f
	case p.Status.Reason == "DeadlineExceeded":
		return &failure{pod: p, id: deadline, how: "passed its pod's deadline", message: p.Status.Message, at: p.endTime(f)}
	case f == nil:
		return &failure{pod: p, id: podFailed, how: "was ended by its node (" + cmp.Or(p.Status.Reason, "no reason given") + ")", message: p.Status.Message, at: p.endTime(nil)}
	}
	return f
}

// endTime is the best guess for a pod whose status has no time for its end.
func (p *pod) endTime(f *failure) time.Time {
	if f != nil {
		return f.at
	}
	return cmp.Or(p.condition(corev1.PodReady).LastTransitionTime, p.CreationTimestamp).Time
}

// containerFailure returns the earliest. A container that runs again and is ready has recovered.
func (p *pod) containerFailure() (earliest *failure) {
	if p.Status.Phase == corev1.PodSucceeded {
		return nil // A sidecar that is stopped at the end may exit with any code.
	}
	for _, container := range p.containerStatuses() {
		end := cmp.Or(container.State.Terminated, container.LastTerminationState.Terminated)
		looping := p.Status.Phase != corev1.PodFailed && ptr.Deref(container.State.Waiting, corev1.ContainerStateWaiting{}).Reason == "CrashLoopBackOff"
		if end == nil || container.Ready || end.ExitCode == 0 && !looping {
			continue
		}
		const sigkill, sigterm = 137, 143
		f := &failure{
			pod: p, id: containerFailed, how: fmt.Sprintf("exited with code %d", end.ExitCode), message: end.Message,
			at: end.FinishedAt.Time, container: &container, signalled: end.ExitCode == sigkill || end.ExitCode == sigterm,
			neverRan: end.Reason == "StartError" || end.Reason == "ContainerCannotRun",
		}
		switch {
		case end.Reason == "OOMKilled":
			f.id, f.how, f.signalled = outOfMemory, "ran out of memory", false
		case looping || p.Status.Phase != corev1.PodFailed && container.RestartCount > 1:
			f.id, f.how = crashLoop, fmt.Sprintf("is in a crash loop, with exit code %d", end.ExitCode)
		}
		if f.neverRan { // The exit code is the runtime's invention.
			f.how = "could not start its command"
		}
		if earliest == nil || compareFailures(f, earliest) < 0 {
			earliest = f
		}
	}
	return earliest
}

// compareFailures puts first the failure that came first. A container that restarts shows only its
// last end, so there the one with most restarts began it. Times have whole seconds, and in a tie a
// failure from outside beats an error of the program, which beats a signal.
func compareFailures(a, b *failure) int {
	return cmp.Or(cmp.Compare(b.restarts(), a.restarts()), a.at.Compare(b.at), cmp.Compare(a.suspicion(), b.suspicion()))
}

func (f *failure) restarts() int32 {
	if f.container == nil || f.pod.Status.Phase == corev1.PodFailed {
		return 0
	}
	return f.container.RestartCount
}

// suspicion is lowest for the likeliest origin.
func (f *failure) suspicion() int {
	switch {
	case f.signalled:
		return 2
	case f.id == containerFailed || f.id == crashLoop:
		return 1
	}
	return 0
}
