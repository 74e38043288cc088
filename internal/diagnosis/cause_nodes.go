package diagnosis

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// ruleOutNodes finds why no node could take the pod, even if all were empty. The scheduler's message
// cannot tell: it looks at taints before selectors, and names neither the taint nor the label.
func (s *subject) ruleOutNodes(p *pod) *Cause {
	if !s.Nodes.Read {
		return nil
	}
	summary, placed := s.nodes(), s.fit(p)
	if summary == nil {
		return &Cause{ID: "no-node", Summary: "The cluster has no nodes", Remedy: "Add nodes, or wait for an autoscaler to."}
	}
	open := summary.Where(placed.Matching, func(shape nodes.Shape) bool { return !shape.Cordoned() })
	usable, large := summary.Where(open, placed.Tolerates), open.Intersection(placed.Large)
	switch {
	case placed.Open.Any():
		return nil
	case placed.Matching.None():
		return unschedulableBySelector(p, s.Nodes.Items)
	case open.None():
		return unschedulableByCordon()
	case usable.None():
		return taintsOf(summary.Shapes(open), p)
	case large.Any(): // The nodes that are large enough are often those with a taint, such as a pool of accelerators.
		return taintsOf(summary.Shapes(large), p)
	}
	return tooLarge(placed.Size, summary.Shapes(usable))
}

func (s *subject) fit(p *pod) *fit.Pod {
	return fit.OnNodes(p.Pod, s.nodes(), s.DeviceResources.Items)
}

// unlessTooSmall turns the advice to wait into an admission, for a user who may not list nodes.
func (s *subject) unlessTooSmall(cause *Cause) *Cause {
	if !s.Nodes.Read {
		cause.Evidence = append(cause.Evidence, "Without the nodes, Muster cannot tell whether they are busy or too small.")
		cause.Remedy = "If they are busy, wait for other pods to end. If they are too small, waiting will not help: ask for less, or add nodes."
	}
	return cause
}

// unschedulableBySelector takes nil for nodes that could not be read.
func unschedulableBySelector(p *pod, nodes []corev1.Node) *Cause {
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

func unschedulableByCordon() *Cause {
	return &Cause{ID: "no-node-cordoned", Summary: "Every node that matches is cordoned", Remedy: "Wait for the maintenance to end, or have a node uncordoned."}
}

func taintsOf(shapes []nodes.Shape, p *pod) *Cause {
	taints := sets.New[string]()
	for _, shape := range shapes {
		taint, _ := shape.BlockingTaint(&p.Spec)
		taints.Insert(taint.ToString())
	}
	if len(taints) == 1 {
		return unschedulableByTaint("the taint "+sets.List(taints)[0], nil)
	}
	return unschedulableByTaint("a taint", sets.List(taints))
}

func unschedulableByTaint(taint string, candidates []string) *Cause {
	return &Cause{
		ID: "no-node-taint", Summary: "Every node that would fit has " + taint + ", which the pod does not tolerate",
		Evidence: quote("Taints", someOf(candidates)), Remedy: "Add a toleration to the pod template, if those nodes are meant for it.",
	}
}

func tooLarge(size nodes.Amounts, shapes []nodes.Shape) *Cause {
	cause := &Cause{ID: "no-node-large-enough", Summary: "No node is large enough for one pod", Remedy: "Ask for less, or add larger nodes. Waiting helps only if an autoscaler adds them."}
	var all []string
	for _, name := range size.Names() {
		asked := nodes.Format(name, size[name], math.Ceil)
		if most := nodes.Most(shapes, name); size[name] > most {
			cause.Evidence = append(cause.Evidence, fmt.Sprintf("It asks for %s %s, and the largest node that it may use has %s.", asked, name, nodes.Format(name, most, math.Floor)))
			if meant := nodes.Meant(shapes, name); meant != "" {
				cause.Remedy = fmt.Sprintf("Correct the resource's name: the nodes have %s, and no %s.", meant, name)
			}
		} else if name != corev1.ResourcePods {
			all = append(all, string(name)+"="+asked)
		}
	}
	if len(cause.Evidence) == 0 {
		cause.Evidence = []string{"No node has all of " + strings.Join(all, ", ") + "."}
	}
	return cause
}

// NeedsDeviceClasses says, once the nodes are known, whether DeviceResources is worth reading: an unscheduled
// pod asks for a device that no node lists, which a driver may supply.
func (snapshot *Snapshot) NeedsDeviceClasses() bool {
	if !snapshot.Nodes.Read {
		return false
	}
	s := newSubject(snapshot)
	return s.nodes() != nil && slices.ContainsFunc(s.in(PodUnscheduled), func(p *pod) bool {
		return slices.ContainsFunc(fit.OnNodes(p.Pod, nil, nil).Size.Names(), func(name corev1.ResourceName) bool {
			return podspec.IsExtended(name) && nodes.Most(s.nodes().Shapes(nil), name) == 0
		})
	})
}
