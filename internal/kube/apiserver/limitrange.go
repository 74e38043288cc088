package apiserver

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	coreconversion "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
)

// ApplyLimitRanges returns the pod with the requests and limits that the LimitRanger admission plugin
// gives its containers. Where two ranges have a default for one resource, the first wins. A range may be
// as its author wrote it. The arguments stay unchanged, and share the rest of the pod with the result.
func ApplyLimitRanges(pod *corev1.Pod, ranges []*corev1.LimitRange) *corev1.Pod {
	if len(ranges) == 0 {
		return pod
	}
	sized := &corev1.Pod{}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		sized.Spec.Containers = append(sized.Spec.Containers, corev1.Container{Resources: *container.Resources.DeepCopy()})
	}
	coreconversion.SetDefaults_Pod(sized) // A container's own limit becomes its request before any plugin runs.

	// None of these steps can fail on a pod that has nothing but resources.
	var internal core.Pod
	utilruntime.Must(coreconversion.Convert_v1_Pod_To_core_Pod(sized, &internal, nil))
	for _, written := range ranges {
		stored := written.DeepCopy()
		coreconversion.SetObjectDefaults_LimitRange(stored)
		utilruntime.Must(limitranger.PodMutateLimitFunc(stored, &internal))
	}
	utilruntime.Must(coreconversion.Convert_core_Pod_To_v1_Pod(&internal, sized, nil))

	limited := *pod
	limited.Spec.InitContainers = withResourcesOf(sized.Spec.Containers, pod.Spec.InitContainers)
	limited.Spec.Containers = withResourcesOf(sized.Spec.Containers[len(pod.Spec.InitContainers):], pod.Spec.Containers)
	return &limited
}

func withResourcesOf(sized, containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		containers[i].Resources = sized[i].Resources
	}
	return containers
}

// LacksResource says whether the error is that a container lacks a request or limit, which a LimitRange can supply.
func LacksResource(err *field.Error) bool {
	return strings.Contains(err.Field, "].resources") &&
		(strings.HasPrefix(err.Detail, "Limit must be set") || strings.HasPrefix(err.Detail, "HugePages require cpu or memory"))
}
