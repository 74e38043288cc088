package facts

import (
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
)

// PodDefaults are the objects from which the API server's admission plugins complete the pods of a namespace.
type PodDefaults struct {
	LimitRanges    []*corev1.LimitRange
	RuntimeClasses []*nodev1.RuntimeClass
	// PriorityClasses is nil while they are not known.
	PriorityClasses []*schedulingv1.PriorityClass
}

// PodDefaultsIn returns those of a namespace, as far as they are known without asking. The cluster may be nil.
func PodDefaultsIn(cluster Cluster, namespace string, given Given) (defaults PodDefaults) {
	if cluster != nil {
		defaults.LimitRanges = cluster.LimitRanges(namespace)
		defaults.RuntimeClasses, _ = cluster.RuntimeClasses()
		if classes, known := cluster.PriorityClasses(); known {
			defaults.PriorityClasses = append([]*schedulingv1.PriorityClass{}, classes...)
		}
	}
	defaults.LimitRanges = Applied(defaults.LimitRanges, given.LimitRanges)
	return defaults
}

// LowestPriority returns the lowest that a pod can have. One without a class may have zero.
func (d PodDefaults) LowestPriority() (lowest int32) {
	for _, class := range d.PriorityClasses {
		lowest = min(lowest, class.Value)
	}
	return lowest
}
