package apiserver

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	quota "k8s.io/apiserver/pkg/quota/v1"
	corequota "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"
)

// podEvaluator needs neither a lister nor a clock for a pod that is yet to be created.
var podEvaluator = corequota.NewPodEvaluator(nil, nil)

// QuotaUsage returns what the ResourceQuota admission plugin charges to a quota for a new pod. That is nothing for
// a pod outside its scopes.
func QuotaUsage(resourceQuota *corev1.ResourceQuota, pod *corev1.Pod) corev1.ResourceList {
	defaulted := &corev1.Pod{Spec: *pod.Spec.DeepCopy()}
	defaultPod(defaulted)
	enforced := &corev1.ResourceQuota{Spec: resourceQuota.Spec, Status: corev1.ResourceQuotaStatus{Hard: quota.Max(resourceQuota.Spec.Hard, resourceQuota.Status.Hard)}}
	if matches, _ := podEvaluator.Matches(enforced, defaulted); !matches { // A scope that cannot be read matches nothing.
		return nil
	}
	usage, _ := podEvaluator.Usage(defaulted) // It fails only on what is no pod.
	return quota.Mask(usage, quota.ResourceNames(enforced.Status.Hard))
}

// HasScope says whether a quota counts pods by one of its scopes.
func HasScope(resourceQuota *corev1.ResourceQuota, scope corev1.ResourceQuotaScope) bool {
	selector := resourceQuota.Spec.ScopeSelector
	return slices.Contains(resourceQuota.Spec.Scopes, scope) || selector != nil &&
		slices.ContainsFunc(selector.MatchExpressions, func(r corev1.ScopedResourceSelectorRequirement) bool { return r.ScopeName == scope })
}
