package defaulting

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// injectorStubs are containers that a user writes only to configure the sidecar that replaces them.
var injectorStubs = []string{"gke-gcsfuse-sidecar", "istio-proxy"}

// usersContainers yields the containers and init containers of a template that are the user's.
func usersContainers(role *workload.Role) iter.Seq2[*workload.Path, *corev1.Container] {
	return func(yield func(*workload.Path, *corev1.Container) bool) {
		for path, container := range role.Containers() {
			if !slices.Contains(injectorStubs, container.Name) && !yield(path, container) {
				return
			}
		}
	}
}

// injected says whether a container comes from neither the template nor the policy.
func injected(c *corev1.Container, defaults *plan.Pod) bool {
	return len(defaults.Containers) > 0 && !slices.Contains(defaults.Containers, c.Name) &&
		!slices.ContainsFunc(defaults.InitContainers, func(own corev1.Container) bool { return own.Name == c.Name && own.Image == c.Image })
}

// ownContainers returns those that a policy's defaults apply to.
func (e *podEditor) ownContainers(defaults *plan.Pod) []container {
	return slices.DeleteFunc(e.containers(), func(c container) bool { return injected(c.Container, defaults) })
}

// initPosition returns where a policy's init containers go: just ahead of the user's. Where the user has
// none, they follow the injected sidecars, which may serve their mounts or their network. They do not follow
// a plain init container for its own sake: that may route all traffic to a proxy that is yet to start.
func initPosition(containers []corev1.Container, defaults *plan.Pod) int {
	position := 0
	for i := range containers {
		if !injected(&containers[i], defaults) {
			return i
		}
		if restart := containers[i].RestartPolicy; restart != nil && *restart == corev1.ContainerRestartPolicyAlways {
			position = i + 1
		}
	}
	return position
}
