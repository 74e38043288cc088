package admission

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// confines says whether a quota could refuse a namespace's pods for an affinity term that reaches beyond it.
func (f Facts) confines(namespace string) bool {
	const scope = corev1.ResourceQuotaScopeCrossNamespacePodAffinity
	return f.Cluster != nil && slices.ContainsFunc(f.Cluster.Quotas(namespace), func(quota *corev1.ResourceQuota) bool {
		selector := quota.Spec.ScopeSelector
		return slices.Contains(quota.Spec.Scopes, scope) || selector != nil &&
			slices.ContainsFunc(selector.MatchExpressions, func(r corev1.ScopedResourceSelectorRequirement) bool { return r.ScopeName == scope })
	})
}
