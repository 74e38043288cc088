package apiserver

import (
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/kubernetes/pkg/apis/core"
	coreconversion "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
)

// ContainerOutOfRange returns why the LimitRanger admission plugin refuses a container that has the ranges' defaults.
func ContainerOutOfRange(limits *corev1.LimitRange, container *corev1.Container) []string {
	return outOfRange(limits, corev1.LimitTypeContainer, &corev1.PodSpec{Containers: []corev1.Container{*container}})
}

// PodOutOfRange returns why it refuses the sum of a pod's containers.
func PodOutOfRange(limits *corev1.LimitRange, pod *corev1.Pod) []string {
	return outOfRange(limits, corev1.LimitTypePod, &pod.Spec)
}

// ClaimOutOfRange returns why it refuses a claim.
func ClaimOutOfRange(limits *corev1.LimitRange, spec *corev1.PersistentVolumeClaimSpec) []string {
	var claim core.PersistentVolumeClaim
	utilruntime.Must(coreconversion.Convert_v1_PersistentVolumeClaimSpec_To_core_PersistentVolumeClaimSpec(spec, &claim.Spec, nil))
	return messagesOf(limitranger.PersistentVolumeClaimValidateLimitFunc(limits, &claim))
}

func outOfRange(limits *corev1.LimitRange, limitType corev1.LimitType, spec *corev1.PodSpec) []string {
	items := slices.DeleteFunc(slices.Clone(limits.Spec.Limits), func(item corev1.LimitRangeItem) bool {
		return item.Type != limitType || len(item.Min)+len(item.Max)+len(item.MaxLimitRequestRatio) == 0
	})
	if len(items) == 0 {
		return nil
	}
	sized := Sized(spec)
	coreconversion.SetDefaults_Pod(sized)
	var internal core.Pod
	utilruntime.Must(coreconversion.Convert_v1_Pod_To_core_Pod(sized, &internal, nil))
	return messagesOf(limitranger.PodValidateLimitFunc(&corev1.LimitRange{Spec: corev1.LimitRangeSpec{Limits: items}}, &internal))
}

// Sized returns a copy of a pod with nothing but its containers' names, requests and limits, and its own.
func Sized(spec *corev1.PodSpec) *corev1.Pod {
	sizes := func(containers []corev1.Container) (sized []corev1.Container) {
		for i := range containers {
			c := &containers[i]
			sized = append(sized, corev1.Container{
				Name: c.Name, Image: placeholder, RestartPolicy: c.RestartPolicy,
				Resources: corev1.ResourceRequirements{Requests: c.Resources.Requests.DeepCopy(), Limits: c.Resources.Limits.DeepCopy()},
			})
		}
		return sized
	}
	return &corev1.Pod{Spec: corev1.PodSpec{InitContainers: sizes(spec.InitContainers), Containers: sizes(spec.Containers), Resources: spec.Resources.DeepCopy()}}
}

// messagesOf sorts them, since the plugin walks maps.
func messagesOf(err error) (messages []string) {
	if all, failed := errors.AsType[utilerrors.Aggregate](err); failed {
		for _, each := range all.Errors() {
			messages = append(messages, strings.Replace(each.Error(), ".  No ", ", but no ", 1))
		}
	}
	slices.Sort(messages)
	return slices.Compact(messages)
}
