package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// slowStart is how long a pod may take to become ready before that is worth a word.
const slowStart = time.Minute

var imageReasons = []string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed"}

func hasImageFault(c *corev1.ContainerStatus) bool {
	return c != nil && slices.Contains(imageReasons, c.State.Waiting.Reason)
}

func findImageFaults(s *subject) []Cause {
	return causeOfEach(s.in(PodStuck), func(p *pod) *Cause {
		blocked := p.blockedContainer()
		if !hasImageFault(blocked) {
			return nil
		}
		cause := &Cause{
			ID: "image-pull", Summary: fmt.Sprintf("The image %q cannot be pulled", p.container(blocked.Name).Image),
			Evidence: quote(blocked.State.Waiting.Reason, blocked.State.Waiting.Message),
			Remedy:   "Check the image's name and tag and, for a private registry, imagePullSecrets.",
		}
		if event := s.latestEvent(p.UID, "FailedToRetrieveImagePullSecret"); event != nil {
			cause.Evidence = append(cause.Evidence, quote("Kubelet", event.Message)...)
		}
		return cause
	})
}

var mountFailures = []string{"FailedMount", "FailedAttachVolume", "FailedMapVolume"}

// setupFailure returns the event of a volume or a sandbox that the kubelet could not set up. No status
// shows one. A later event, such as the start of a pull, shows that it is over.
func (s *subject) setupFailure(p *pod) *corev1.Event {
	event := s.latestEvent(p.UID, append([]string{"FailedCreatePodSandBox", "FailedPrepareDynamicResources", "Pulling", "Pulled"}, mountFailures...)...)
	if event == nil || event.Type != corev1.EventTypeWarning || !p.beingSetUp() {
		return nil
	}
	// A busy kubelet gives its watch on a Secret or ConfigMap one second, reports a failure, and soon tries again.
	if strings.Contains(event.Message, " cache: timed out waiting") && s.Now.Sub(p.placed()) <= slowStart {
		return nil
	}
	return event
}

// setupMessage returns why the kubelet cannot start the pod's containers, if it says.
func (s *subject) setupMessage(p *pod) string {
	if blocked := p.blockedContainer(); blocked != nil && !hasImageFault(blocked) {
		return blocked.State.Waiting.Message
	}
	if event := s.setupFailure(p); event != nil {
		return event.Message
	}
	return ""
}

func findSetupFaults(s *subject) []Cause {
	return causeOfEach(s.in(PodStarting, PodStuck), func(p *pod) *Cause {
		blocked, event := p.blockedContainer(), s.setupFailure(p)
		switch {
		case hasImageFault(blocked) || s.missingReference(p) != nil:
			return nil
		case blocked != nil:
			return &Cause{
				ID: "container-setup", Summary: fmt.Sprintf("The container %q cannot be started", blocked.Name),
				Evidence: quote(blocked.State.Waiting.Reason, blocked.State.Waiting.Message), Remedy: "Mend what the message names.",
			}
		case event == nil:
			return nil
		case slices.Contains(mountFailures, event.Reason):
			return &Cause{
				ID: "mount-failed", Summary: "A volume cannot be mounted", Evidence: quoteEvent(event),
				Remedy: "Check the volume's source, and its driver on the node " + p.Spec.NodeName + ".",
			}
		}
		return &Cause{
			ID: "pod-setup", Summary: "The node cannot set the pod up", Evidence: quoteEvent(event),
			Remedy: "Ask whoever runs the node " + p.Spec.NodeName + " to check its network, runtime and device drivers.",
		}
	})
}

// findSlowStarts finds pods with no fault, which have had a node for long and are not ready.
func findSlowStarts(s *subject) []Cause {
	return causeOfEach(s.in(PodStarting), func(p *pod) *Cause {
		placed := cmp.Or(p.condition(corev1.PodScheduled).LastTransitionTime, p.CreationTimestamp) // A pod may name its node.
		if s.Now.Sub(placed.Time) <= slowStart || s.setupFailure(p) != nil || s.missingReference(p) != nil || s.keptBySidecar(p) {
			return nil
		}
		if p.Status.Phase == corev1.PodRunning {
			return &Cause{
				ID: "not-ready", Summary: "Pods run, but are not ready",
				Evidence: slices.Concat(quote("Pod "+p.Name, p.condition(corev1.PodReady).Message), quoteEvent(s.latestEvent(p.UID, "Unhealthy", "NodeNotReady"))),
				Remedy:   "Check the readiness probe, and the log: " + s.kubectl("logs "+p.Name),
			}
		}
		if running := first(p.Status.InitContainerStatuses, func(c *corev1.ContainerStatus) bool { return c.State.Running != nil && !c.Ready }); running != nil {
			return &Cause{
				ID: "init-running", Summary: fmt.Sprintf("The init container %q has not finished", running.Name),
				Remedy: "See what it waits for: " + s.kubectl("logs "+p.Name+" -c "+running.Name),
			}
		}
		return &Cause{
			ID: "slow-start", Summary: "Pods have had a node for over a minute, and no container has started",
			Evidence: quoteEvent(s.latestEvent(p.UID, "Pulling", "NodeNotReady")),
			Remedy:   "A large image takes minutes to pull. Otherwise check the node " + p.Spec.NodeName + ".",
		}
	})
}

// markStuckPods shows on the map the faults that a pod's own status hides.
func (s *subject) markStuckPods() {
	for _, p := range s.in(PodStarting) {
		if s.setupFailure(p) != nil || s.missingReference(p) != nil {
			p.state = PodStuck
		}
	}
}
