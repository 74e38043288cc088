package cluster

import (
	"context"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
)

func connect(config *rest.Config, namespaces []string) (*store, error) {
	builtin, custom, err := newClients(config)
	if err != nil {
		return nil, fmt.Errorf("make a client for cluster facts: %w", err)
	}
	return newStore(builtin, custom, namespaces), nil
}

func newStore(builtin kubernetes.Interface, custom dynamic.Interface, namespaces []string) *store {
	c := &store{
		discoverer:      newDiscoverer(builtin.Discovery().RESTClient()),
		finder:          newFinder(builtin.CoreV1()),
		core:            builtin.CoreV1(),
		custom:          custom,
		nodes:           newInformer("nodes", nodes.Trim, listWatch(builtin.CoreV1().Nodes())),
		deviceResources: newInformer("device classes", suppliedResource, listWatch(builtin.ResourceV1().DeviceClasses())),
		priorityClasses: newInformer("priority classes", trimPriorityClass, listWatch(builtin.SchedulingV1().PriorityClasses())),
		runtimeClasses:  newInformer("runtime classes", trimRuntimeClass, listWatch(builtin.NodeV1().RuntimeClasses())),
		schedulerQueues: map[string]*informer[facts.Queue]{},
		quotas:          namespaced[*corev1.ResourceQuota]{},
		limitRanges:     namespaced[*corev1.LimitRange]{},
		localQueues:     namespaced[facts.Queue]{},
	}
	for _, backend := range gang.Backends() {
		if queues := backend.Queues(); queues != nil {
			trim := func(queue *unstructured.Unstructured) facts.Queue { return trimQueue(queues, queue) }
			c.schedulerQueues[backend.Name()] = newInformer(backend.Name()+" queues", trim, customVersions(custom, "", queues.Resource)...)
		}
	}
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, ns := range namespaces {
		c.quotas[ns] = newInformer(path.Join(ns, "resource quotas"), trimQuota, listWatch(builtin.CoreV1().ResourceQuotas(ns)))
		c.limitRanges[ns] = newInformer(path.Join(ns, "limit ranges"), trimLimitRange, listWatch(builtin.CoreV1().LimitRanges(ns)))
		c.localQueues[ns] = newInformer(path.Join(ns, "local queues"), trimLocalQueue, customVersions(custom, ns, kueue.LocalQueueResources()...)...)
	}
	return c
}

// listClient is what the typed and the dynamic clients have in common.
type listClient[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

func listWatch[L runtime.Object](client listClient[L]) cache.ListerWatcherWithContext {
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return client.List(ctx, options)
		},
		WatchFuncWithContext: client.Watch,
	}
}

func customVersions(client dynamic.Interface, namespace string, resources ...schema.GroupVersionResource) (versions []cache.ListerWatcherWithContext) {
	for _, resource := range resources {
		versions = append(versions, listWatch(client.Resource(resource).Namespace(namespace)))
	}
	return versions
}

func suppliedResource(class *resourcev1.DeviceClass) corev1.ResourceName {
	return corev1.ResourceName(ptr.Deref(class.Spec.ExtendedResourceName, ""))
}

func trimPriorityClass(class *schedulingv1.PriorityClass) *schedulingv1.PriorityClass {
	return &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: class.Name}, Value: class.Value, GlobalDefault: class.GlobalDefault}
}

func trimRuntimeClass(class *nodev1.RuntimeClass) *nodev1.RuntimeClass {
	return &nodev1.RuntimeClass{ObjectMeta: metav1.ObjectMeta{Name: class.Name}, Overhead: class.Overhead, Scheduling: class.Scheduling}
}

func trimQuota(quota *corev1.ResourceQuota) *corev1.ResourceQuota {
	return &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: quota.Name}, Spec: quota.Spec}
}

func trimLimitRange(limits *corev1.LimitRange) *corev1.LimitRange {
	return &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: limits.Name}, Spec: limits.Spec}
}

func trimQueue(queues *gang.Queues, queue *unstructured.Unstructured) facts.Queue {
	return facts.Queue{Name: queue.GetName(), Closed: !queues.Open(queue)}
}

func trimLocalQueue(object *unstructured.Unstructured) facts.Queue {
	trimmed := facts.Queue{Name: object.GetName()}
	// A queue that does not decode exists all the same, and gets the benefit of the doubt.
	if queue, err := converted[kueue.LocalQueue](object); err == nil {
		trimmed.Closed, trimmed.Reason = queue.Closed()
	}
	return trimmed
}
