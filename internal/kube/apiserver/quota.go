package apiserver

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	quota "k8s.io/apiserver/pkg/quota/v1"
	corequota "k8s.io/kubernetes/pkg/quota/v1/evaluator/core"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

// podEvaluator needs neither a lister nor a clock for a pod that is yet to be created.
var podEvaluator = corequota.NewPodEvaluator(nil, nil)

// QuotaUsage returns what the ResourceQuota admission plugin charges to a quota for a new pod. That is nothing for
// a pod outside its scopes.
func QuotaUsage(resourceQuota *corev1.ResourceQuota, pod *corev1.Pod) corev1.ResourceList {
	defaulted, counted := countedOf(resourceQuota, pod)
	if len(counted) == 0 {
		return nil
	}
	usage, _ := podEvaluator.Usage(defaulted) // It fails only on what is no pod.
	return quota.Mask(usage, counted)
}

// Unstated returns, by container, the requests and limits for want of which that plugin refuses a pod. They have
// the quota's own names.
func Unstated(resourceQuota *corev1.ResourceQuota, pod *corev1.Pod) map[string][]string {
	defaulted, counted := countedOf(resourceQuota, pod)
	if podEvaluator.Constraints(counted, defaulted) == nil {
		return nil
	}
	slices.Sort(counted)
	unstated := map[string][]string{}
	for container := range podspec.Containers(&defaulted.Spec) {
		alone := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{*container}}}
		for _, name := range counted {
			if podEvaluator.Constraints([]corev1.ResourceName{name}, alone) != nil {
				unstated[container.Name] = append(unstated[container.Name], string(name))
			}
		}
	}
	return unstated
}

// countedOf returns the pod as the plugin sees it, and what the quota counts of it.
func countedOf(resourceQuota *corev1.ResourceQuota, pod *corev1.Pod) (*corev1.Pod, []corev1.ResourceName) {
	defaulted := &corev1.Pod{Spec: *pod.Spec.DeepCopy()}
	defaultPod(defaulted)
	enforced := &corev1.ResourceQuota{Spec: resourceQuota.Spec, Status: corev1.ResourceQuotaStatus{Hard: quota.Max(resourceQuota.Spec.Hard, resourceQuota.Status.Hard)}}
	if matches, _ := podEvaluator.Matches(enforced, defaulted); !matches { // A scope that cannot be read matches nothing.
		return defaulted, nil
	}
	return defaulted, quota.ResourceNames(enforced.Status.Hard)
}

// HasScope says whether a quota counts pods by one of its scopes.
func HasScope(resourceQuota *corev1.ResourceQuota, scope corev1.ResourceQuotaScope) bool {
	selector := resourceQuota.Spec.ScopeSelector
	return slices.Contains(resourceQuota.Spec.Scopes, scope) || selector != nil &&
		slices.ContainsFunc(selector.MatchExpressions, func(r corev1.ScopedResourceSelectorRequirement) bool { return r.ScopeName == scope })
}
