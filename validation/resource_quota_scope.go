package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// inQuotaScope says whether a quota certainly counts a role's pods.
func inQuotaScope(quota *corev1.ResourceQuota, s *subject, role *workload.Role) bool {
	var scopes []corev1.ScopedResourceSelectorRequirement
	for _, name := range quota.Spec.Scopes {
		scopes = append(scopes, corev1.ScopedResourceSelectorRequirement{ScopeName: name, Operator: corev1.ScopeSelectorOpExists})
	}
	if quota.Spec.ScopeSelector != nil {
		scopes = append(scopes, quota.Spec.ScopeSelector.MatchExpressions...)
	}
	if len(scopes) == 0 {
		return true
	}
	pod := s.admittedPod(role)
	return !slices.ContainsFunc(scopes, func(scope corev1.ScopedResourceSelectorRequirement) bool { return !inScope(scope, pod.Spec, s.cluster) })
}

func inScope(scope corev1.ScopedResourceSelectorRequirement, spec corev1.PodSpec, cluster facts.Cluster) bool {
	switch scope.ScopeName {
	case corev1.ResourceQuotaScopeTerminating:
		return spec.ActiveDeadlineSeconds != nil
	case corev1.ResourceQuotaScopeNotTerminating:
		return spec.ActiveDeadlineSeconds == nil
	case corev1.ResourceQuotaScopeNotBestEffort:
		spec.Overhead = nil // It has no say in a pod's class of service.
		requests := nodes.AmountsOf(podspec.Requests(&spec))
		return requests[corev1.ResourceCPU]+requests[corev1.ResourceMemory] > 0
	case corev1.ResourceQuotaScopePriorityClass:
		class, known := effectivePriorityClass(spec.PriorityClassName, cluster)
		return known && selectsClass(scope, class)
	case corev1.ResourceQuotaScopeCrossNamespacePodAffinity:
		return spec.Affinity != nil && slices.ContainsFunc(podAffinityTermsOf(spec.Affinity), reachesOtherNamespaces)
	default:
		return false // BestEffort is never certain: a LimitRange may give the pod requests.
	}
}

// effectivePriorityClass gives a pod that names no class the lowest of those that are a global default.
func effectivePriorityClass(named string, cluster facts.Cluster) (name string, known bool) {
	if named != "" {
		return named, true
	}
	classes, known := cluster.PriorityClasses()
	var lowest int32
	for _, class := range classes {
		if class.GlobalDefault && (name == "" || class.Value < lowest) {
			name, lowest = class.Name, class.Value
		}
	}
	return name, known
}

func selectsClass(scope corev1.ScopedResourceSelectorRequirement, class string) bool {
	listed := class != "" && slices.Contains(scope.Values, class)
	switch scope.Operator {
	case corev1.ScopeSelectorOpIn:
		return listed
	case corev1.ScopeSelectorOpNotIn:
		return !listed
	case corev1.ScopeSelectorOpExists:
		return class != ""
	default:
		return class == ""
	}
}

func podAffinityTermsOf(affinity *corev1.Affinity) []corev1.PodAffinityTerm {
	var terms []corev1.PodAffinityTerm
	for _, a := range []*corev1.PodAffinity{affinity.PodAffinity, (*corev1.PodAffinity)(affinity.PodAntiAffinity)} {
		if a == nil {
			continue
		}
		terms = append(terms, a.RequiredDuringSchedulingIgnoredDuringExecution...)
		for _, preferred := range a.PreferredDuringSchedulingIgnoredDuringExecution {
			terms = append(terms, preferred.PodAffinityTerm)
		}
	}
	return terms
}
