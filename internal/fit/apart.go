package fit

import (
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/tpu"
)

// usualGPUs is the most that a node has, but for a few machine types. It stands in where the nodes are not known.
const usualGPUs = 8

// Apart says why some pods cannot all be on one node, or returns "" if they may.
func (r *Result) Apart(sets []predict.PodSet) string {
	const mostCompared = 16
	sets = sets[:min(len(sets), mostCompared)]
	for i, a := range sets {
		for j, b := range sets {
			if i == j && a.Pods() < 2 {
				continue
			}
			if why := r.repels(a, b); why != "" {
				return why
			}
		}
	}
	if r.Nodes != nil {
		return r.outgrowNodes(sets)
	}
	var gpus float64
	for _, set := range sets {
		for _, container := range r.byRole[set.Role].Spec.Containers {
			// Many pods with one each may be sharing a GPU.
			if each := podspec.GPUs(&container); each > 1 {
				gpus += float64(each) * float64(set.Pods())
			}
		}
	}
	if gpus > usualGPUs {
		return fmt.Sprintf("they need %.0f GPUs", gpus)
	}
	return ""
}

// repels says what keeps a pod of one set off the node of another pod, of the same set or not.
func (r *Result) repels(a, b predict.PodSet) string {
	own, other, group := &r.byRole[a.Role].Spec, &r.byRole[b.Role].Spec, a.Role.Group
	together := group == b.Role.Group
	switch exclusive := group.OwnPlacement != "" || r.workload.Intent.ExclusiveTopology != ""; {
	case together && tpu.MultiHost(group) && len(tpu.Demands(group)) == len(group.Roles):
		return "they are on a multi-host TPU slice"
	case together && exclusive && a.Groups > 1:
		return "their groups are placed exclusively"
	case slices.ContainsFunc(hostPorts(own), func(port corev1.ContainerPort) bool { return slices.Contains(hostPorts(other), port) }):
		return "they use one host port"
	case selectOthers(own, other):
		return "they select different nodes"
	case r.avoids(a, b):
		return "they have an anti-affinity"
	}
	return ""
}

func hostPorts(spec *corev1.PodSpec) (ports []corev1.ContainerPort) {
	const mostCompared = 64
	for i := range spec.Containers {
		for _, port := range spec.Containers[i].Ports {
			if spec.HostNetwork { // Each container port becomes a host port.
				port.HostPort = port.ContainerPort
			}
			if port.Protocol == corev1.ProtocolTCP {
				port.Protocol = ""
			}
			if port.HostPort > 0 && len(ports) < mostCompared {
				ports = append(ports, corev1.ContainerPort{HostPort: port.HostPort, HostIP: port.HostIP, Protocol: port.Protocol})
			}
		}
	}
	return ports
}

func selectOthers(a, b *corev1.PodSpec) bool {
	return labels.Conflicts(a.NodeSelector, b.NodeSelector) || a.NodeName != "" && b.NodeName != "" && a.NodeName != b.NodeName
}

// avoids takes a term that selects both the first and the last pod of a role to select all. Whatever its topology
// key, two domains have no node in common.
func (r *Result) avoids(a, b predict.PodSet) bool {
	affinity := r.byRole[a.Role].Spec.Affinity
	if affinity == nil || affinity.PodAntiAffinity == nil {
		return false
	}
	first, last := labels.Set(r.workload.Pod(b.Role.First()).Labels), labels.Set(r.workload.CreatedPod(b.Role).Labels)
	return slices.ContainsFunc(affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && isPlain(term) && selector.Matches(first) && selector.Matches(last)
	})
}

// outgrowNodes is silent where some pod has no node at all, since its pool may be empty for now.
func (r *Result) outgrowNodes(sets []predict.PodSet) string {
	sum, shared := nodes.Amounts{}, r.byRole[sets[0].Role].Large
	for _, set := range sets {
		role := r.byRole[set.Role]
		if role.Large.None() {
			return ""
		}
		shared = shared.Intersection(role.Large)
		for name, amount := range role.Size {
			sum[name] += amount * float64(set.Pods())
		}
	}
	shapes := r.Nodes.Shapes(shared)
	if len(shapes) == 0 {
		return "they select different nodes"
	}
	if slices.ContainsFunc(shapes, func(shape nodes.Shape) bool { return shape.Allocatable.Holds(sum) > 0 }) {
		return ""
	}
	for _, name := range sum.Names() {
		if sum[name] > nodes.Most(shapes, name) {
			return "they need " + nodes.Format(name, sum[name], math.Ceil) + " " + string(name)
		}
	}
	return "none is large enough"
}
