// Package facts says what the core may ask about a cluster. It has no client: package cluster reads the answers.
package facts

import (
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Cluster holds facts about the cluster. Any of them may be unknown, and rules change none.
type Cluster interface {
	// Nodes returns nil if the nodes are not known, or there are none.
	Nodes() *nodes.Summary
	// DeviceResources returns the extended resources that drivers supply in place of nodes.
	DeviceResources() []corev1.ResourceName
	PriorityClasses() (classes []*schedulingv1.PriorityClass, known bool)
	RuntimeClasses() (classes []*nodev1.RuntimeClass, known bool)
	Quotas(namespace string) []*corev1.ResourceQuota
	LimitRanges(namespace string) []*corev1.LimitRange
	// CurrentLimitRanges may ask the API server, so that no refusal rests on a watch that lags.
	CurrentLimitRanges(namespace string) (ranges []*corev1.LimitRange, known bool)
	// Find may ask the API server. The server knows no Secret and no ConfigMap.
	Find(namespace string, references []podspec.Reference) Objects
	// MinorVersion returns 33 for Kubernetes 1.33. It may ask the API server.
	MinorVersion() (minor uint, known bool)
	// SchedulerQueues returns the queues of a gang back end.
	SchedulerQueues(backend string) (queues []Queue, known bool)
	// LocalQueues returns Kueue's queues in a namespace.
	LocalQueues(namespace string) (queues []Queue, known bool)
	// Get asks the API server for one object. The error is ErrNotFound if there certainly is none.
	Get(kind *Kind, namespace, name string) (*unstructured.Unstructured, error)
	// Lacks says that the API server certainly does not serve a resource at this moment.
	Lacks(resource schema.GroupVersionResource) bool
}

// Queue is a queue of a gang scheduler or of Kueue.
type Queue struct {
	Name   string
	Closed bool
	// Reason says why it is closed, where its owner tells.
	Reason string
}
