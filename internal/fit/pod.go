// Package fit holds pods against a cluster's nodes, topology domains and quotas: as if nothing else ran or, with
// an Occupancy, beside what does. Admission's warnings, diagnosis and the reconciler share it.
package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Pod is one pod, and the nodes that are open to it.
type Pod struct {
	*corev1.Pod
	// Size is what the pod takes of a node.
	Size nodes.Amounts
	// Each set lies within the one before: selected, then large enough, then tolerated. They are nil if the
	// nodes are not known.
	Matching, Large, Open *nodes.Set

	// peerLabels are those that all pods of the role have.
	peerLabels labels.Set
	// mayGainTolerations says that someone whose settings we cannot see may still add some.
	mayGainTolerations bool
}

// OnNodes holds a pod against nodes, which may be nil. Drivers supply some resources in place of nodes.
func OnNodes(pod *corev1.Pod, summary *nodes.Summary, fromDrivers []corev1.ResourceName) *Pod {
	p := &Pod{Pod: pod}
	p.place(podspec.Requests(&pod.Spec), summary, fromDrivers)
	return p
}

func (p *Pod) place(requests corev1.ResourceList, summary *nodes.Summary, fromDrivers []corev1.ResourceName) {
	p.Size = nodes.AmountsOf(podspec.FromNodes(requests, fromDrivers))
	p.Size[corev1.ResourcePods] = 1
	if summary != nil {
		p.Matching = summary.Matching(&p.Spec)
		p.Large = summary.Where(p.Matching, func(shape nodes.Shape) bool { return shape.Allocatable.Holds(p.Size) > 0 })
		p.Open = summary.Where(p.Large, p.Tolerates)
	}
}

// Tolerates says whether no taint keeps the pod off the nodes of a shape.
func (p *Pod) Tolerates(shape nodes.Shape) bool {
	_, blocked := shape.BlockingTaint(&p.Spec)
	return !blocked || p.mayGainTolerations
}

// Need returns the need of so many such pods.
func (p *Pod) Need(pods float64) nodes.Need {
	return nodes.Need{Pods: pods, Size: p.Size, Among: p.Open, Alone: p.alone()}
}

// alone says whether such pods keep each other off a node.
func (p *Pod) alone() bool {
	spec := &p.Spec
	for i := range spec.Containers {
		// On the host's network, each container port becomes a host port.
		if slices.ContainsFunc(spec.Containers[i].Ports, func(port corev1.ContainerPort) bool { return port.HostPort > 0 || spec.HostNetwork }) {
			return true
		}
	}
	return spec.Affinity != nil && spec.Affinity.PodAntiAffinity != nil &&
		slices.ContainsFunc(spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, p.repelsPeers)
}

func (p *Pod) repelsPeers(term corev1.PodAffinityTerm) bool {
	if term.TopologyKey != corev1.LabelHostname || !isPlain(term) {
		return false
	}
	selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
	// The pod's own labels may hold its index, so only the template's speak for all of its peers.
	return err == nil && selector.Matches(p.peerLabels) && selector.Matches(labels.Set(p.Labels))
}

// isPlain says that a term's selector alone decides which pods of the namespace it is about.
func isPlain(term corev1.PodAffinityTerm) bool {
	return len(term.Namespaces)+len(term.MatchLabelKeys)+len(term.MismatchLabelKeys) == 0 && term.NamespaceSelector == nil
}
