package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/words"
)

// The causes of a workload whose work is over, and that still holds accelerators.
const (
	leftRunning    = "left-running"
	sidecarRunning = "sidecar-running"
)

// findLeftovers finds pods that the controller has left on their accelerators after the workload's end.
func findLeftovers(s *subject) []Cause {
	left := filter(s.history, func(p *pod) bool { return p.live() && p.holdsNode() && podspec.UsesAccelerators(&p.Spec) })
	if len(left) == 0 || !s.w.Status.Finished() || !s.overdue(metav1.NewTime(s.lastTransition())) {
		return nil
	}
	cause := Cause{
		ID: leftRunning, Summary: "It has ended, but its pods run on and keep their accelerators",
		Evidence: []string{fmt.Sprintf("Its controller has left %s on nodes.", words.Count(len(left), "pod"))},
		Remedy:   "Delete it: " + s.kubectl(fmt.Sprintf("delete %s %s", s.w.Kind.GroupVersionResource().GroupResource(), s.w.Meta.Name)),
	}
	if cleanup := s.w.Fields.Cleanup; cleanup != nil && cleanup.KeepsPods {
		cause.Remedy = fmt.Sprintf("Set %s to %s next time. %s", cleanup.Path, cleanup.Stopping(), cause.Remedy)
	}
	for _, p := range left {
		cause.Pods = append(cause.Pods, p.Name)
	}
	return []Cause{cause}
}

// findSidecars finds pods whose work has ended, and that another container keeps from ending too.
func findSidecars(s *subject) []Cause {
	return causeOfEach(s.pods, func(p *pod) *Cause {
		if !s.keptBySidecar(p) {
			return nil
		}
		name := p.runningContainer().Name
		return &Cause{
			ID: sidecarRunning, Summary: fmt.Sprintf("The work has ended, but the container %q runs on and keeps the accelerators", name),
			Evidence: []string{fmt.Sprintf("In the pod %s it ended at %s.", p.Name, p.workEnded().UTC().Format(time.RFC3339))},
			Remedy:   "Delete the workload. Next time, move that container to initContainers, with restartPolicy Always.",
		}
	})
}

func (s *subject) keptBySidecar(p *pod) bool {
	if !p.live() || p.runningContainer() == nil {
		return false
	}
	ended := p.workEnded()
	if ended.IsZero() || !s.overdue(metav1.NewTime(ended)) {
		return false
	}
	// Workers that serve a launcher stay for as long as it does.
	return podspec.UsesAccelerators(&p.Spec) || slices.ContainsFunc(s.pods, func(worker *pod) bool {
		return worker.role.NeverExits && worker.holdsNode() && podspec.UsesAccelerators(&worker.Spec)
	})
}

func (p *pod) runningContainer() *corev1.ContainerStatus {
	return first(p.Status.ContainerStatuses, func(c *corev1.ContainerStatus) bool { return c.State.Running != nil })
}

// workEnded returns when the last of the containers that do the work ended for good. It is zero while one has not.
func (p *pod) workEnded() (ended time.Time) {
	if !slices.ContainsFunc(p.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Terminated != nil }) {
		return time.Time{}
	}
	for _, name := range p.workers() {
		status := first(p.Status.ContainerStatuses, func(c *corev1.ContainerStatus) bool { return c.Name == name })
		if status == nil || status.State.Terminated == nil || p.restartsAfter(status.State.Terminated) {
			return time.Time{}
		}
		ended = latest(ended, status.State.Terminated.FinishedAt.Time)
	}
	return ended
}

func (p *pod) restartsAfter(end *corev1.ContainerStateTerminated) bool {
	return p.Spec.RestartPolicy != corev1.RestartPolicyNever && (p.Spec.RestartPolicy != corev1.RestartPolicyOnFailure || end.ExitCode != 0)
}

// workers names the containers that have the devices or else the template's first, since an injector may put its own ahead.
func (p *pod) workers() (names []string) {
	for _, container := range p.Spec.Containers {
		if len(container.Resources.Claims) > 0 || podspec.UsesAccelerators(&corev1.PodSpec{Containers: []corev1.Container{container}}) {
			names = append(names, container.Name)
		}
	}
	if len(names) == 0 && len(p.role.Template.Spec.Containers) > 0 {
		const defaultContainer = "kubectl.kubernetes.io/default-container"
		names = []string{cmp.Or(p.Annotations[defaultContainer], p.role.Template.Spec.Containers[0].Name)}
	}
	return names
}
