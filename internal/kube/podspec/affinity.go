package podspec

import corev1 "k8s.io/api/core/v1"

// RequiredAffinity returns a pod's required affinity for other pods.
func RequiredAffinity(spec *corev1.PodSpec) []corev1.PodAffinityTerm {
	if spec.Affinity == nil || spec.Affinity.PodAffinity == nil {
		return nil
	}
	return spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}
