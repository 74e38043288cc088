package peers

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// PlacedByOthers says whether the kind's controller, Kueue or the TPU platform chooses a group's topology domain.
func PlacedByOthers(group *workload.Group) bool {
	return group.OwnPlacement != "" || slices.ContainsFunc(group.Roles, func(role *workload.Role) bool {
		return AnnotatedForPlacement(role.Template.Annotations)
	})
}

// AnnotatedForPlacement says whether a pod asks Kueue or the TPU platform to choose its topology domain.
func AnnotatedForPlacement(annotations map[string]string) bool {
	_, dynamic := annotations[tpu.SliceTopologyAnnotation]
	return dynamic || kueue.Places(annotations)
}

// FollowsOthers says whether a pod has a required affinity for pods unlike itself. The scheduler looks for
// one pod that matches all required terms, so a further term for the pod's own group would leave it no node.
func FollowsOthers(pod *corev1.Pod) bool {
	affinity := pod.Spec.Affinity
	return affinity != nil && affinity.PodAffinity != nil &&
		slices.ContainsFunc(affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, func(term corev1.PodAffinityTerm) bool { return !selects(term, pod) })
}

// selects reports false where that would take the labels of the pod's namespace to tell.
func selects(term corev1.PodAffinityTerm, pod *corev1.Pod) bool {
	own := labels.Set(pod.Labels)
	inScope := slices.Contains(term.Namespaces, pod.Namespace) || len(term.Namespaces) == 0 && term.NamespaceSelector == nil ||
		term.NamespaceSelector != nil && len(term.NamespaceSelector.MatchLabels)+len(term.NamespaceSelector.MatchExpressions) == 0
	selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
	return inScope && err == nil && selector.Matches(own) && !slices.ContainsFunc(term.MismatchLabelKeys, own.Has)
}
