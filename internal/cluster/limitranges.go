package cluster

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (c *store) LimitRanges(namespace string) []*corev1.LimitRange {
	ranges, _ := c.limitRanges.list(namespace)
	return ranges
}

func (c *store) CurrentLimitRanges(namespace string) ([]*corev1.LimitRange, bool) {
	if c.snapshot {
		return c.limitRanges.list(namespace)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	list, err := c.core.LimitRanges(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, false
	}
	ranges := make([]*corev1.LimitRange, len(list.Items))
	for i := range list.Items {
		ranges[i] = &list.Items[i]
	}
	return ranges, true
}

func trimLimitRange(limits *corev1.LimitRange) *corev1.LimitRange {
	return &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: limits.Name}, Spec: limits.Spec}
}
