package diagnosis

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	nodeshape "github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// ruleOutNodes finds why no node could take the pod, even if all were empty. The scheduler's verdict
// cannot tell: it looks at taints before selectors, and names neither the taint nor the label.
func (s *subject) ruleOutNodes(p *pod) *Cause {
	if !s.Nodes.Read {
		return nil
	}
	matching := s.matchingNodes(p)
	usable := s.usableNodes(p)
	open := filter(matching, func(node *corev1.Node) bool { return !node.Spec.Unschedulable })
	switch {
	case len(s.Nodes.Items) == 0:
		return &Cause{ID: "no-node", Summary: "The cluster has no nodes", Remedy: "Add nodes, or wait for an autoscaler to."}
	case len(matching) == 0:
		return selectorMisfit(p, s.Nodes.Items)
	case len(open) == 0:
		return cordonMisfit()
	case len(usable) == 0:
		return taintsOf(open, p)
	case capacity(usable, p) > 0:
		return nil
	}
	// The nodes that are large enough are often those with a taint, such as a pool of accelerators.
	if large := filter(open, func(node *corev1.Node) bool { return podsPerNode(node, p.nodeRequests()) > 0 }); len(large) > 0 {
		return taintsOf(large, p)
	}
	return tooLarge(p, usable)
}

func (s *subject) matchingNodes(p *pod) (nodes []*corev1.Node) {
	affinity := nodeaffinity.GetRequiredNodeAffinity(p.Pod)
	for i := range s.Nodes.Items {
		if matches, _ := affinity.Match(&s.Nodes.Items[i]); matches { // The API server has validated the terms.
			nodes = append(nodes, &s.Nodes.Items[i])
		}
	}
	return nodes
}

func (s *subject) usableNodes(p *pod) []*corev1.Node {
	return filter(s.matchingNodes(p), func(node *corev1.Node) bool { return !node.Spec.Unschedulable && blockingTaint(node, p) == "" })
}

func blockingTaint(node *corev1.Node, p *pod) string {
	blocks := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
	if taint, found := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, p.Spec.Tolerations, blocks, true); found {
		return taint.ToString()
	}
	return ""
}

// nodeRequests returns what the pod takes of the resources that nodes list.
func (p *pod) nodeRequests() corev1.ResourceList {
	requests := podspec.Requests(&p.Spec)
	maps.DeleteFunc(requests, func(name corev1.ResourceName, _ resource.Quantity) bool {
		return podspec.FromDriver(name, p.deviceResources)
	})
	return requests
}

// asksForUnlistedDevice says that an unscheduled pod asks for a device that no node lists, which a driver may supply.
func (s *subject) asksForUnlistedDevice() bool {
	devices := sets.New[corev1.ResourceName]()
	for _, p := range s.in(PodUnscheduled) {
		devices.Insert(filter(slices.Collect(maps.Keys(p.nodeRequests())), podspec.IsExtended)...)
	}
	for i := range s.Nodes.Items {
		maps.DeleteFunc(devices, func(name corev1.ResourceName, _ sets.Empty) bool {
			has := s.Nodes.Items[i].Status.Allocatable[name]
			return !has.IsZero()
		})
	}
	return len(devices) > 0
}

// capacity returns how many such pods the nodes would hold if they were empty.
func capacity(nodes []*corev1.Node, p *pod) (count int64) {
	requests := p.nodeRequests()
	for _, node := range nodes {
		count += podsPerNode(node, requests)
	}
	return count
}

func podsPerNode(node *corev1.Node, requests corev1.ResourceList) int64 {
	has := nodeshape.AmountsOf(node.Status.Allocatable)
	return int64(min(has.Holds(nodeshape.AmountsOf(requests)), has[corev1.ResourcePods]))
}

// selectorMisfit takes nil for nodes that could not be read.
func selectorMisfit(p *pod, nodes []corev1.Node) *Cause {
	cause := &Cause{ID: "no-node-selector", Summary: "No node matches the pod's node affinity", Remedy: "Correct the pod's nodeSelector or node affinity, or add such nodes."}
	selector := labels.Set(p.Spec.NodeSelector)
	matches := func(node corev1.Node) bool { return selector.AsSelectorPreValidated().Matches(labels.Set(node.Labels)) }
	if len(selector) == 0 || slices.ContainsFunc(nodes, matches) {
		return cause
	}
	cause.Summary = "No node matches the selector " + selector.String()
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		values := sets.New[string]()
		for i := range nodes {
			if value, found := nodes[i].Labels[key]; found {
				values.Insert(value)
			}
		}
		if len(values) == 0 && nodes != nil {
			cause.Evidence = append(cause.Evidence, "No node has the label "+key+".")
		} else if !values.Has(selector[key]) {
			cause.Evidence = append(cause.Evidence, quote("Values of "+key+" on nodes", someOf(sets.List(values)))...)
		}
	}
	return cause
}

func cordonMisfit() *Cause {
	return &Cause{ID: "no-node-cordoned", Summary: "Every node that matches is cordoned", Remedy: "Wait for the maintenance to end, or have a node uncordoned."}
}

func taintsOf(nodes []*corev1.Node, p *pod) *Cause {
	taints := sets.New[string]()
	for _, node := range nodes {
		taints.Insert(blockingTaint(node, p))
	}
	cause := taintMisfit("a taint")
	if len(taints) == 1 {
		cause = taintMisfit("the taint " + sets.List(taints)[0])
	} else {
		cause.Evidence = quote("Taints", someOf(sets.List(taints)))
	}
	return cause
}

func taintMisfit(taint string) *Cause {
	return &Cause{
		ID: "no-node-taint", Summary: "Every node that would fit has " + taint + ", which the pod does not tolerate",
		Remedy: "Add a toleration to the pod template, if those nodes are meant for it.",
	}
}

func tooLarge(p *pod, nodes []*corev1.Node) *Cause {
	requests := p.nodeRequests()
	cause := &Cause{ID: "no-node-large-enough", Summary: "No node is large enough for one pod", Remedy: "Ask for less, or add larger nodes. Waiting helps only if an autoscaler adds them."}
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		request, largest := requests[name], resource.Quantity{}
		for _, node := range nodes {
			if has := node.Status.Allocatable[name]; has.Cmp(largest) > 0 {
				largest = has
			}
		}
		if request.Cmp(largest) > 0 {
			cause.Evidence = append(cause.Evidence, fmt.Sprintf("It asks for %s %s, and the largest node that it may use has %s.", &request, name, &largest))
		}
	}
	if len(cause.Evidence) == 0 {
		cause.Evidence = []string{"No node has all of " + amounts(requests) + "."}
	}
	return cause
}
