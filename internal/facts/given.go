package facts

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Given holds the objects that are submitted together with a workload, in its namespace, as their
// author wrote them. They count with or without a cluster.
type Given struct {
	LimitRanges []*corev1.LimitRange
	Quotas      []*corev1.ResourceQuota
	Services    []*corev1.Service
	Objects     Objects
	// Named holds those that a Lookup finds.
	Named []*unstructured.Unstructured
	// OwnersQueue is the LocalQueue in which Kueue holds the workload's owner, where the request proves that owner.
	OwnersQueue string
}

// Applied returns, in order of name, the objects that exist once the given ones are applied over the stored.
func Applied[T metav1.Object](stored, given []T) []T {
	all := slices.Concat(stored, given)
	slices.Reverse(all) // Of one name, the last stays.
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return slices.CompactFunc(all, func(a, b T) bool { return a.GetName() == b.GetName() })
}
