// Package cluster reads from the API server what the core needs to know: once, or by watching.
package cluster

import (
	"context"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/facts/nodes"
)

// store answers from its informers. What one of them does not know, it does not know.
type store struct {
	*discoverer
	*finder
	core   corev1client.CoreV1Interface
	custom dynamic.Interface
	// snapshot says that the facts are those of one moment, and are not read again.
	snapshot bool
	summary  atomic.Pointer[nodes.Summary]

	nodes           *informer[*nodes.Node]
	deviceResources *informer[corev1.ResourceName]
	priorityClasses *informer[*schedulingv1.PriorityClass]
	runtimeClasses  *informer[*nodev1.RuntimeClass]
	// schedulerQueues is by back end.
	schedulerQueues map[string]*informer[facts.Queue]
	quotas          namespaced[*corev1.ResourceQuota]
	limitRanges     namespaced[*corev1.LimitRange]
	localQueues     namespaced[facts.Queue]
}

// namespaced holds an informer for each served namespace, or one for all.
type namespaced[T any] map[string]*informer[T]

func (n namespaced[T]) list(namespace string) ([]T, bool) {
	if all := n[metav1.NamespaceAll]; all != nil {
		return all.list(namespace)
	}
	return n[namespace].list(namespace)
}

func (c *store) sources() []source {
	sources := []source{c.nodes, c.deviceResources, c.priorityClasses, c.runtimeClasses}
	for _, queues := range c.schedulerQueues {
		sources = append(sources, queues)
	}
	for namespace := range c.quotas {
		sources = append(sources, c.quotas[namespace], c.limitRanges[namespace], c.localQueues[namespace])
	}
	return sources
}

func (c *store) summarize() {
	all, _ := c.nodes.list(metav1.NamespaceNone)
	c.summary.Store(nodes.Summarize(all))
}

func (c *store) Nodes() *nodes.Summary {
	return c.summary.Load()
}

func (c *store) DeviceResources() []corev1.ResourceName {
	names, _ := c.deviceResources.list(metav1.NamespaceNone)
	return slices.DeleteFunc(names, func(name corev1.ResourceName) bool { return name == "" })
}

func (c *store) PriorityClasses() ([]*schedulingv1.PriorityClass, bool) {
	return c.priorityClasses.list(metav1.NamespaceNone)
}

func (c *store) RuntimeClasses() ([]*nodev1.RuntimeClass, bool) {
	return c.runtimeClasses.list(metav1.NamespaceNone)
}

func (c *store) Quotas(namespace string) []*corev1.ResourceQuota {
	quotas, _ := c.quotas.list(namespace)
	return quotas
}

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
	ranges, err := listEach(ctx, c.core.LimitRanges(namespace).List, "", same[*corev1.LimitRange])
	return ranges, err == nil
}

func (c *store) SchedulerQueues(backend string) ([]facts.Queue, bool) {
	return c.schedulerQueues[backend].list(metav1.NamespaceNone)
}

func (c *store) LocalQueues(namespace string) ([]facts.Queue, bool) {
	return c.localQueues.list(namespace)
}
