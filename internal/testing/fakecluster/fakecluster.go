// Package fakecluster holds facts about a cluster that a test makes up.
package fakecluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/testing/build"
)

// Cluster implements facts.Cluster. It does not know a list that is nil.
type Cluster struct {
	NodeList    []*nodes.Node
	Devices     []corev1.ResourceName
	Priorities  []*schedulingv1.PriorityClass
	Runtimes    []*nodev1.RuntimeClass
	QuotaList   []*corev1.ResourceQuota
	GangQueues  []facts.Queue
	KueueQueues []facts.Queue
	Objects     facts.Objects
	// Named is what Get finds, unless it fails with GetError.
	Named    []*unstructured.Unstructured
	GetError error
	// LacksGroups names the API groups that are not served.
	LacksGroups []string
	// WatchedRanges lags behind Ranges.
	WatchedRanges, Ranges []*corev1.LimitRange
	Minor                 uint
}

func (c Cluster) Nodes() *nodes.Summary                  { return nodes.Summarize(c.NodeList) }
func (c Cluster) DeviceResources() []corev1.ResourceName { return c.Devices }
func (c Cluster) Quotas(string) []*corev1.ResourceQuota  { return c.QuotaList }

func (c Cluster) LimitRanges(string) []*corev1.LimitRange { return c.WatchedRanges }
func (c Cluster) MinorVersion() (uint, bool)              { return c.Minor, c.Minor > 0 }

func (c Cluster) CurrentLimitRanges(string) ([]*corev1.LimitRange, bool) {
	return c.Ranges, c.Ranges != nil
}

func (c Cluster) Find(string, []podspec.Reference) facts.Objects { return c.Objects }

func (c Cluster) PriorityClasses() ([]*schedulingv1.PriorityClass, bool) {
	return c.Priorities, c.Priorities != nil
}

func (c Cluster) RuntimeClasses() ([]*nodev1.RuntimeClass, bool) {
	return c.Runtimes, c.Runtimes != nil
}

func (c Cluster) SchedulerQueues(string) ([]facts.Queue, bool) {
	return c.GangQueues, c.GangQueues != nil
}

func (c Cluster) LocalQueues(string) ([]facts.Queue, bool) {
	return c.KueueQueues, c.KueueQueues != nil
}

func (c Cluster) Get(kind *facts.Kind, _, name string) (*unstructured.Unstructured, error) {
	i := slices.IndexFunc(c.Named, func(o *unstructured.Unstructured) bool {
		return o.GetName() == name && o.GroupVersionKind().GroupKind() == kind.GroupKind
	})
	if i < 0 || c.GetError != nil {
		return nil, cmp.Or(c.GetError, facts.ErrNotFound)
	}
	return c.Named[i], nil
}

func (c Cluster) Lacks(resource schema.GroupVersionResource) bool {
	return slices.Contains(c.LacksGroups, resource.Group)
}

// NodePool is equal nodes, with 64 CPUs and 256Gi unless Has says otherwise. All texts are YAML.
type NodePool struct {
	Count               int
	Has, Labels, Taints string
}

// Of names the nodes n0, n1 and so on.
func Of(pools ...NodePool) Cluster {
	var c Cluster
	for _, pool := range pools {
		for range pool.Count {
			node := build.FromFlow[corev1.Node]("metadata: {labels: {" + pool.Labels + "}}, spec: {taints: [" + pool.Taints + "]}")
			node.Name = fmt.Sprint("n", len(c.NodeList))
			node.Labels[corev1.LabelHostname] = node.Name
			node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("64"), "memory": resource.MustParse("256Gi"), "pods": resource.MustParse("110")}
			maps.Copy(node.Status.Allocatable, *build.FromFlow[corev1.ResourceList](pool.Has))
			c.NodeList = append(c.NodeList, nodes.Trim(node))
		}
	}
	return c
}
