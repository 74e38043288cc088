package facts

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The kinds of dynamic resource allocation.
var (
	ResourceClaims         = deviceKind("ResourceClaim", "resourceclaims", false)
	ResourceClaimTemplates = deviceKind("ResourceClaimTemplate", "resourceclaimtemplates", false)
	DeviceClasses          = deviceKind("DeviceClass", "deviceclasses", true)
)

func deviceKind(kind, resource string, clusterScoped bool) *Kind {
	return &Kind{
		GroupKind: schema.GroupKind{Group: resourcev1.GroupName, Kind: kind}, Resource: resource,
		Versions: []string{"v1", "v1beta2", "v1beta1"}, ClusterScoped: clusterScoped,
	}
}

// DeviceRequest is one request of a claim. The scheduler grants one of its choices.
type DeviceRequest []DeviceChoice

// DeviceChoice is some devices of one class.
type DeviceChoice struct {
	Class string                          `json:"deviceClassName"`
	Mode  resourcev1.DeviceAllocationMode `json:"allocationMode"`
	Count int64                           `json:"count"`
}

// Most returns how many devices the choice can come to. For all of a node's, that is what a claim can
// hold, as in a ResourceQuota.
func (c DeviceChoice) Most() int64 {
	if cmp.Or(c.Mode, resourcev1.DeviceAllocationModeExactCount) != resourcev1.DeviceAllocationModeExactCount {
		return resourcev1.AllocationResultsMaxSize
	}
	return max(c.Count, 1)
}

// claimSpec reads every version: v1beta1 has the fields of Exactly in the request itself.
type claimSpec struct {
	Devices struct {
		Requests []struct {
			DeviceChoice   `json:",inline"`
			Exactly        *DeviceChoice  `json:"exactly"`
			FirstAvailable []DeviceChoice `json:"firstAvailable"`
		} `json:"requests"`
	} `json:"devices"`
}

// DeviceRequests returns what a claim, or each claim from a template, asks for.
func (l *Lookup) DeviceRequests(kind *Kind, name string) (requests []DeviceRequest, err error) {
	object, err := l.Get(kind, name)
	if err != nil {
		return nil, err
	}
	path := []string{"spec"}
	if kind == ResourceClaimTemplates {
		path = append(path, "spec")
	}
	var spec claimSpec
	written, _, err := unstructured.NestedMap(object.Object, path...)
	if err := cmp.Or(err, runtime.DefaultUnstructuredConverter.FromUnstructured(written, &spec)); err != nil {
		return nil, err
	}
	for _, request := range spec.Devices.Requests {
		choices := request.FirstAvailable
		if len(choices) == 0 {
			choices = []DeviceChoice{*cmp.Or(request.Exactly, &request.DeviceChoice)}
		}
		requests = append(requests, choices)
	}
	return requests, nil
}

// ExtendedResource returns the resource that a DeviceClass supplies, which is empty if it names none.
func (l *Lookup) ExtendedResource(class string) (name corev1.ResourceName, known bool) {
	object, err := l.Get(DeviceClasses, class)
	if err != nil {
		return "", false
	}
	written, _, err := unstructured.NestedString(object.Object, "spec", "extendedResourceName")
	return corev1.ResourceName(written), err == nil
}
