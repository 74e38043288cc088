// Package podspec answers questions about a pod spec, whichever workload it is in.
package podspec

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
)

// Requests returns what the scheduler charges for a pod with this spec, with init containers, sidecars
// and overhead. As on a real pod, a limit stands in for a missing request.
func Requests(spec *corev1.PodSpec) corev1.ResourceList {
	requests := resourcehelper.PodRequests(Charged(spec), resourcehelper.PodResourcesOptions{})
	if spec.Resources != nil {
		for name, limit := range spec.Resources.Limits {
			if _, requested := requests[name]; !requested {
				requests[name] = limit
			}
		}
	}
	return requests
}

// Charged returns a pod with only those parts of a spec that decide its requests and its priority.
func Charged(spec *corev1.PodSpec) *corev1.Pod {
	return &corev1.Pod{Spec: corev1.PodSpec{
		Containers: withRequests(spec.Containers), InitContainers: withRequests(spec.InitContainers),
		Overhead: spec.Overhead, Resources: spec.Resources, PriorityClassName: spec.PriorityClassName, RuntimeClassName: spec.RuntimeClassName,
	}}
}

func withRequests(containers []corev1.Container) []corev1.Container {
	charged := make([]corev1.Container, len(containers))
	for i := range containers {
		charged[i].RestartPolicy, charged[i].Resources.Requests = containers[i].RestartPolicy, requestsOf(&containers[i].Resources)
	}
	return charged
}

// requestsOf returns the container's own list, unless a limit has to stand in.
func requestsOf(resources *corev1.ResourceRequirements) corev1.ResourceList {
	for name := range resources.Limits {
		if _, requested := resources.Requests[name]; !requested {
			requests := maps.Clone(resources.Limits)
			maps.Copy(requests, resources.Requests)
			return requests
		}
	}
	return resources.Requests
}

// Amount returns how many units of a device a container asks for.
func Amount(container *corev1.Container, name corev1.ResourceName) int64 {
	quantity, found := container.Resources.Limits[name]
	if !found {
		quantity = container.Resources.Requests[name]
	}
	return quantity.Value()
}

// GPUs returns how many whole GPUs, of any vendor, a container asks for.
func GPUs(container *corev1.Container) int64 {
	var count int64
	for name, quantity := range container.Resources.Limits {
		if strings.HasSuffix(string(name), "/gpu") {
			count += quantity.Value()
		}
	}
	return count
}

// IsExtended says whether a resource is a device, such as a GPU or TPU, that Kubernetes does not define itself.
func IsExtended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

// IsAccelerator says whether a resource is an extended one, or stands for the devices of a DeviceClass.
func IsAccelerator(name corev1.ResourceName) bool {
	return IsExtended(name) || strings.HasPrefix(string(name), resourcev1.ResourceDeviceClassPrefix)
}

// FromNodes returns requests less those that a driver supplies in place of nodes, given the resources that DeviceClasses name.
func FromNodes(requests corev1.ResourceList, named []corev1.ResourceName) corev1.ResourceList {
	requests = maps.Clone(requests)
	maps.DeleteFunc(requests, func(name corev1.ResourceName, _ resource.Quantity) bool {
		return strings.HasPrefix(string(name), resourcev1.ResourceDeviceClassPrefix) || slices.Contains(named, name)
	})
	return requests
}

// UsesAccelerators says whether a pod asks for an extended resource or has a resource claim.
func UsesAccelerators(spec *corev1.PodSpec) bool {
	return len(spec.ResourceClaims) > 0 ||
		slices.ContainsFunc(spec.Containers, asksForDevice) || slices.ContainsFunc(spec.InitContainers, asksForDevice)
}

func asksForDevice(container corev1.Container) bool {
	for _, list := range []corev1.ResourceList{container.Resources.Limits, container.Resources.Requests} {
		for name, quantity := range list {
			if IsAccelerator(name) && !quantity.IsZero() {
				return true
			}
		}
	}
	return false
}
