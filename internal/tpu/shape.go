package tpu

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// Resource counts chips.
const Resource corev1.ResourceName = "google.com/tpu"

// Labels and annotations that GKE defines.
const (
	AcceleratorLabel = "cloud.google.com/gke-tpu-accelerator"
	TopologyLabel    = "cloud.google.com/gke-tpu-topology"
	// NodePoolLabel tells slices apart: a multi-host node pool is one slice.
	NodePoolLabel = "cloud.google.com/gke-nodepool"
	// SliceTopologyAnnotation asks for a slice that is smaller or larger than a node pool.
	SliceTopologyAnnotation = "cloud.google.com/gke-tpu-slice-topology"
)

// Shape is the slice that a pod asks for. Either text can be empty.
type Shape struct {
	Accelerator string
	Topology    string
	// PodChips is the pod's total over its containers.
	PodChips int64
	// Dynamic says that Topology comes from SliceTopologyAnnotation, and the platform places the slice.
	Dynamic bool
}

// ShapeOf returns the slice that a template asks for. It reports false if no container has chips.
func ShapeOf(template *corev1.PodTemplateSpec) (Shape, bool) {
	var shape Shape
	for i := range template.Spec.Containers {
		shape.PodChips += max(podspec.Amount(&template.Spec.Containers[i], Resource), 0)
	}
	if shape.PodChips <= 0 {
		return Shape{}, false
	}
	shape.Accelerator = requiredValue(&template.Spec, AcceleratorLabel)
	if shape.Topology, shape.Dynamic = template.Annotations[SliceTopologyAnnotation]; !shape.Dynamic {
		shape.Topology = requiredValue(&template.Spec, TopologyLabel)
	}
	return shape, true
}

// requiredValue returns the one value of a label that the pod's node must have, if there is one.
func requiredValue(spec *corev1.PodSpec, label string) string {
	if value, found := spec.NodeSelector[label]; found {
		return value
	}
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil || spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return ""
	}
	value := ""
	for _, term := range spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		i := slices.IndexFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool {
			return r.Key == label && r.Operator == corev1.NodeSelectorOpIn && len(r.Values) == 1
		})
		if i < 0 || value != "" && value != term.MatchExpressions[i].Values[0] {
			return ""
		}
		value = term.MatchExpressions[i].Values[0]
	}
	return value
}

// String returns ACCELERATOR/TOPOLOGY.
func (s Shape) String() string {
	return s.Accelerator + "/" + s.Topology
}

// Hosts returns the number of hosts in the slice, or zero where the shape does not tell. For a
// generation that we do not know, it takes each pod to fill a host.
func (s Shape) Hosts() int64 {
	topology, err := ParseTopology(s.Topology)
	if err != nil {
		return 0
	}
	perHost := s.PodChips
	if generation := GenerationOf(s.Accelerator); generation != nil {
		if sizes := generation.ChipsPerHost(s.Topology); !slices.Contains(sizes, perHost) {
			perHost = sizes[0]
		}
	}
	if perHost <= 0 || topology.Chips()%perHost != 0 {
		return 0
	}
	return topology.Chips() / perHost
}

// Demand is the pods of one group that ask for the same slice.
type Demand struct {
	Shape
	// Roles are in rank order.
	Roles []*workload.Role
	Pods  int64
}

// Demands returns what one group asks for. Roles without chips or without pods are left out.
func Demands(group *workload.Group) []Demand {
	var demands []Demand
	for _, role := range group.Roles {
		shape, found := ShapeOf(role.Template)
		if !found || role.Pods == 0 {
			continue
		}
		i := slices.IndexFunc(demands, func(d Demand) bool { return d.Shape == shape })
		if i < 0 {
			i, demands = len(demands), append(demands, Demand{Shape: shape})
		}
		demands[i].Roles = append(demands[i].Roles, role)
		demands[i].Pods += role.Pods
	}
	return demands
}

// Fills says whether the pods make up a multi-host slice exactly or, where the workload divides its
// groups, one such slice in each subgroup.
func (d Demand) Fills(w *workload.Workload) bool {
	hosts := d.Hosts()
	return hosts > 1 && (d.Pods == hosts || w.SubgroupSize == hosts && d.Pods%hosts == 0)
}

// MultiHost says whether any of a group's pods run on a slice of several hosts.
func MultiHost(group *workload.Group) bool {
	return slices.ContainsFunc(Demands(group), func(d Demand) bool { return d.Hosts() > 1 })
}
