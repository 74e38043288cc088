// Package facts keeps the cluster facts that validation rules ask for.
package facts

import (
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/facts/view"
)

// cluster answers from its mirrors. What one of them does not know, it does not know.
type cluster struct {
	*discoverer
	core corev1client.CoreV1Interface
	// snapshot says that the facts are those of one moment, and are not read again.
	snapshot bool
	summary  atomic.Pointer[nodes.Summary]

	nodes           *mirror[*nodes.Node]
	deviceResources *mirror[corev1.ResourceName]
	priorityClasses *mirror[*schedulingv1.PriorityClass]
	runtimeClasses  *mirror[*nodev1.RuntimeClass]
	// schedulerQueues is by back end.
	schedulerQueues map[string]*mirror[view.Queue]
	quotas          namespaced[*corev1.ResourceQuota]
	limitRanges     namespaced[*corev1.LimitRange]
	localQueues     namespaced[view.Queue]
}

// namespaced holds a mirror for each served namespace, or one for all.
type namespaced[T any] map[string]*mirror[T]

func (n namespaced[T]) list(namespace string) ([]T, bool) {
	if all := n[metav1.NamespaceAll]; all != nil {
		return all.list(namespace)
	}
	return n[namespace].list(namespace)
}

func (c *cluster) sources() []source {
	sources := []source{c.nodes, c.deviceResources, c.priorityClasses, c.runtimeClasses}
	for _, queues := range c.schedulerQueues {
		sources = append(sources, queues)
	}
	for namespace := range c.quotas {
		sources = append(sources, c.quotas[namespace], c.limitRanges[namespace], c.localQueues[namespace])
	}
	return sources
}

func (c *cluster) summarize() {
	all, _ := c.nodes.list(metav1.NamespaceNone)
	c.summary.Store(nodes.Summarize(all))
}

func (c *cluster) Nodes() *nodes.Summary {
	return c.summary.Load()
}

func (c *cluster) DeviceResources() []corev1.ResourceName {
	names, _ := c.deviceResources.list(metav1.NamespaceNone)
	return slices.DeleteFunc(names, func(name corev1.ResourceName) bool { return name == "" })
}

func (c *cluster) PriorityClasses() ([]*schedulingv1.PriorityClass, bool) {
	return c.priorityClasses.list(metav1.NamespaceNone)
}

func (c *cluster) RuntimeClasses() ([]*nodev1.RuntimeClass, bool) {
	return c.runtimeClasses.list(metav1.NamespaceNone)
}

func (c *cluster) Quotas(namespace string) []*corev1.ResourceQuota {
	quotas, _ := c.quotas.list(namespace)
	return quotas
}

func (c *cluster) SchedulerQueues(backend string) ([]view.Queue, bool) {
	return c.schedulerQueues[backend].list(metav1.NamespaceNone)
}

func (c *cluster) LocalQueues(namespace string) ([]view.Queue, bool) {
	return c.localQueues.list(namespace)
}
