package diagnosis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Accelerators counts devices by the name of their resource.
type Accelerators map[corev1.ResourceName]int64

// Add adds others to them.
func (a Accelerators) Add(others Accelerators) {
	for name, count := range others {
		a[name] += count
	}
}

// Total counts all of them, whatever their resource.
func (a Accelerators) Total() (total int64) {
	for _, count := range a {
		total += count
	}
	return total
}

// String gives "4 google.com/tpu, 8 nvidia.com/gpu".
func (a Accelerators) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(a)) {
		parts = append(parts, fmt.Sprint(a[name], " ", name))
	}
	return strings.Join(parts, ", ")
}

// Allocation is what a ResourceClaim has been given.
type Allocation struct {
	Claim   string
	Devices Accelerators
}

// holdsNode says that the scheduler charges a node for the pod, as it does until a deleted one has stopped.
func (p *pod) holdsNode() bool {
	return p.Spec.NodeName != "" && p.Status.Phase != corev1.PodSucceeded && p.Status.Phase != corev1.PodFailed
}

func (p *pod) accelerators() Accelerators {
	asked := Accelerators{}
	if !podspec.UsesAccelerators(&p.Spec) {
		return asked
	}
	for name, quantity := range podspec.Requests(&p.Spec) {
		if podspec.IsAccelerator(name) && !quantity.IsZero() {
			asked[name] = quantity.Value()
		}
	}
	return asked
}

// resourceClaims returns the names of those that the pod shares, and of those that were made for it.
func (p *pod) resourceClaims() (names []string) {
	for _, claim := range p.Spec.ResourceClaims {
		if claim.ResourceClaimName != nil {
			names = append(names, *claim.ResourceClaimName)
		}
	}
	for _, claim := range p.Status.ResourceClaimStatuses {
		if claim.ResourceClaimName != nil {
			names = append(names, *claim.ResourceClaimName)
		}
	}
	return names
}

// held sums up what those of the pods hold that have a node. A claim that several share counts once.
func (s *subject) held(pods []*pod) Accelerators {
	held, claimed := Accelerators{}, map[string]bool{}
	for _, p := range filter(pods, (*pod).holdsNode) {
		held.Add(p.accelerators())
		for _, name := range p.resourceClaims() {
			claimed[name] = true
		}
	}
	for _, allocation := range s.Allocations.Items {
		if claimed[allocation.Claim] {
			held.Add(allocation.Devices)
		}
	}
	return held
}

func (s *subject) claimsDevices() bool {
	return slices.ContainsFunc(s.history, func(p *pod) bool { return p.holdsNode() && len(p.Spec.ResourceClaims) > 0 })
}
