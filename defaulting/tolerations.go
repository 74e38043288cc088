package defaulting

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/policy"
)

// covers says whether a pod has its own word on the taint that a default is for.
func covers(spec *corev1.PodSpec, t corev1.Toleration) bool {
	return slices.ContainsFunc(spec.Tolerations, func(own corev1.Toleration) bool {
		return own.Key == t.Key && (own.Effect == "" || own.Effect == t.Effect)
	})
}

// plannedTolerations leaves out the defaults for a lost node where the template has its own. On a pod, the
// user's cannot be told from the API server's.
func plannedTolerations(template *corev1.PodSpec, defaults []corev1.Toleration) []corev1.Toleration {
	return slices.DeleteFunc(slices.Clone(defaults), func(t corev1.Toleration) bool {
		return slices.ContainsFunc(template.Tolerations, func(own corev1.Toleration) bool { return sameLostNode(own, t) })
	})
}

// sameLostNode says whether two tolerations both decide how long a pod stays on a node that is lost in the same way.
func sameLostNode(a, b corev1.Toleration) bool {
	evicts := func(t corev1.Toleration) bool { return t.Effect == "" || t.Effect == corev1.TaintEffectNoExecute }
	return a.Key == b.Key && evicts(a) && evicts(b) && (a.Key == corev1.TaintNodeNotReady || a.Key == corev1.TaintNodeUnreachable)
}

// addTolerations puts a default for a lost node ahead of the one that the API server gives every pod, since
// eviction goes by the first that matches.
func (e *podEditor) addTolerations(defaults []corev1.Toleration) {
	spec, at := &e.pod.Spec, e.spec.child("tolerations")
	for _, t := range defaults {
		setting := policy.Setting("pod.tolerations", policy.TolerationKey(t))
		i := slices.IndexFunc(spec.Tolerations, func(own corev1.Toleration) bool { return sameLostNode(own, t) })
		switch {
		case slices.ContainsFunc(spec.Tolerations, func(own corev1.Toleration) bool { return reflect.DeepEqual(own, t) }):
		case i >= 0:
			insert(e, at, &spec.Tolerations, i, t, setting)
		case !covers(spec, t):
			push(e, at, &spec.Tolerations, t, setting)
		}
	}
}
