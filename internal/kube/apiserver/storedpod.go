package apiserver

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
)

// StoredPod returns a copy of a pod with the API server's defaults. A built-in kind's template has most of them
// at admission, and a custom kind's or a file's has none.
func StoredPod(original *corev1.Pod) *corev1.Pod {
	pod := original.DeepCopy()
	pod.Spec.ServiceAccountName = cmp.Or(pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount, "default")
	coredefaults.SetObjectDefaults_Pod(pod)
	return pod
}
