package diagnosis

import (
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/storage/ephemeral"
	"k8s.io/utils/ptr"
)

// selectedNode is on a claim once the scheduler has chosen a node, and waits for a volume there.
const selectedNode = "volume.kubernetes.io/selected-node"

var (
	missingClaimMessage = regexp.MustCompile(`persistentvolumeclaim "([^"]+)" not found`)
	unboundClaimMessage = regexp.MustCompile(`unbound immediate PersistentVolumeClaims|available persistent volumes to bind|enough free storage|binding volumes`)
)

func findUnboundClaims(s *subject) []Cause {
	return causeOfEach(s.in(PodUnscheduled), s.claimCause)
}

// claimCause passes over a claim that only waits for its pod to be placed.
func (s *subject) claimCause(p *pod) *Cause {
	names := claimsOf(p)
	if len(names) == 0 {
		return nil
	}
	message := s.schedulerMessage(p)
	if name := capture(missingClaimMessage, message); name != "" && s.claim(name) == nil {
		return &Cause{
			ID: "claim-missing", Summary: "A PersistentVolumeClaim does not exist",
			Evidence: []string{fmt.Sprintf("The pod mounts the claim %q.", name)}, Remedy: "Create the claim, or correct claimName.",
		}
	}
	if !unboundClaimMessage.MatchString(message) && !s.awaitsVolume(p) {
		return nil
	}
	cause := &Cause{
		ID: "claim-unbound", Summary: "A PersistentVolumeClaim has no volume",
		Remedy: "Check the claim's storage class and its provisioner: " + s.kubectl("describe pvc"),
	}
	for _, name := range names {
		if claim := s.claim(name); claim != nil && claim.Status.Phase != corev1.ClaimBound {
			cause.Remedy += " " + name
			cause.Evidence = s.describeClaim(claim)
			return cause
		}
	}
	cause.Evidence = quote("Scheduler", message)
	return cause
}

func (s *subject) describeClaim(claim *corev1.PersistentVolumeClaim) []string {
	class := "no storage class"
	if name := ptr.Deref(claim.Spec.StorageClassName, ""); name != "" {
		class = fmt.Sprintf("the storage class %q", name)
	}
	evidence := []string{fmt.Sprintf("The claim %q is %s, with %s.", claim.Name, claim.Status.Phase, class)}
	if events := s.events[claim.UID]; len(events) > 0 {
		evidence = append(evidence, quote(events[0].Reason, events[0].Message)...)
	}
	return evidence
}

// awaitsVolume says that the scheduler has a node for the pod, and waits for a volume to be made there.
func (s *subject) awaitsVolume(p *pod) bool {
	return slices.ContainsFunc(claimsOf(p), func(name string) bool {
		claim := s.claim(name)
		return claim != nil && claim.Status.Phase != corev1.ClaimBound && claim.Annotations[selectedNode] != ""
	})
}

func (s *subject) claim(name string) *corev1.PersistentVolumeClaim {
	return first(s.Claims.Items, func(claim *corev1.PersistentVolumeClaim) bool { return claim.Name == name })
}

func claimsOf(p *pod) (names []string) {
	for i, volume := range p.Spec.Volumes {
		switch {
		case volume.PersistentVolumeClaim != nil:
			names = append(names, volume.PersistentVolumeClaim.ClaimName)
		case volume.Ephemeral != nil:
			names = append(names, ephemeral.VolumeClaimName(p.Pod, &p.Spec.Volumes[i]))
		}
	}
	return names
}
