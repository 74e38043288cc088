package predict

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// Claim is one of a pod's resource claims, with what it holds of one resource.
type Claim struct {
	Source
	Path    *workload.Path
	Devices int64
	// Presumed is a DeviceClass that cannot be read, and whose devices therefore count as any extended resource.
	Presumed string
	// Err says why the source cannot be read.
	Err error
}

// Source is the ResourceClaim or the ResourceClaimTemplate that a pod names.
type Source struct {
	Kind *facts.Kind
	Name string
}

// Shared says that all pods which name the source get the same devices.
func (s Source) Shared() bool {
	return s.Kind == facts.ResourceClaims
}

// MostRequested returns the most of a resource that one of a role's pods can request, claims aside. Devices count
// under each name of their class, as in a ResourceQuota. It may ask the cluster.
func (w *Workload) MostRequested(role *workload.Role, name corev1.ResourceName) resource.Quantity {
	final := w.FinalPod(role)
	most := w.requested(final.Requests, name)
	// The API server applies several ranges in no fixed order, so the default of any may win.
	for i := 1; i < len(w.Defaults.LimitRanges); i++ {
		limited := apiserver.ApplyLimitRanges(final.beforeRanges, w.Defaults.LimitRanges[i:i+1])
		if other := w.requested(podspec.Requests(&limited.Spec), name); other.Cmp(most) > 0 {
			most = other
		}
	}
	return most
}

func (w *Workload) requested(requests corev1.ResourceList, name corev1.ResourceName) resource.Quantity {
	sum := requests[name].DeepCopy()
	if !podspec.IsExtended(name) {
		return sum
	}
	limitedClass, ofClass := classOf(name)
	for other, quantity := range requests {
		var counts bool
		if class, found := strings.CutPrefix(string(other), resourcev1.ResourceDeviceClassPrefix); found {
			counts, _ = w.supplies(class, name)
		} else if ofClass && other != name && podspec.IsExtended(other) {
			supplied, _ := w.lookup.ExtendedResource(limitedClass)
			counts = supplied == other
		}
		if counts {
			sum.Add(quantity)
		}
	}
	return sum
}

// Claims returns the claims of one of a role's pods, if they can hold the resource at all. It may ask the cluster.
func (w *Workload) Claims(role *workload.Role, name corev1.ResourceName) (claims []Claim) {
	if !podspec.IsExtended(name) {
		return nil
	}
	for i, written := range role.Template.Spec.ResourceClaims {
		claim := Claim{Path: role.TemplatePath.Child("spec", "resourceClaims").Item(i, written.Name)}
		switch {
		case written.ResourceClaimName != nil:
			claim.Source = Source{facts.ResourceClaims, *written.ResourceClaimName}
		case written.ResourceClaimTemplateName != nil:
			claim.Source = Source{facts.ResourceClaimTemplates, *written.ResourceClaimTemplateName}
		default:
			continue // No such pod is accepted.
		}
		var requests []facts.DeviceRequest
		requests, claim.Err = w.lookup.DeviceRequests(claim.Kind, claim.Name)
		for _, request := range requests {
			w.addRequest(&claim, request, name)
		}
		claims = append(claims, claim)
	}
	return claims
}

// addRequest counts the choice that takes the most.
func (w *Workload) addRequest(claim *Claim, request facts.DeviceRequest, name corev1.ResourceName) {
	var most int64
	for _, choice := range request {
		counts, known := w.supplies(choice.Class, name)
		if counts {
			most = max(most, min(choice.Most(), plenty))
		}
		if !known {
			claim.Presumed = cmp.Or(claim.Presumed, choice.Class)
		}
	}
	claim.Devices += most
}

// supplies says whether the devices of a class count as a resource. They do unless the contrary is known.
func (w *Workload) supplies(class string, name corev1.ResourceName) (counts, known bool) {
	if limitedClass, found := classOf(name); found {
		return class == limitedClass, true
	}
	supplied, known := w.lookup.ExtendedResource(class)
	return !known || supplied == name, known
}

// classOf reads the name under which a ResourceQuota counts the devices of a class.
func classOf(name corev1.ResourceName) (class string, found bool) {
	return strings.CutSuffix(string(name), corev1.ResourceClaimsPerClass)
}
