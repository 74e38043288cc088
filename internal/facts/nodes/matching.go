package nodes

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2" //nolint:depguard // Upstream's matcher demands a logger, and gets a silent one.
)

// unnamed stands for every value that a requirement does not name. No label and no node name can be this.
const unnamed = " "

// Matching returns the nodes that a pod's node name, node selector and required node affinity allow.
func (s *Summary) Matching(spec *corev1.PodSpec) *Set {
	matching := s.all.Clone()
	if spec.NodeName != "" {
		matching = s.withValue(s.names, spec.NodeName)
	}
	for key, value := range spec.NodeSelector {
		matching.InPlaceIntersection(s.withValue(s.column(key), value))
	}
	if required := requiredAffinity(spec); required != nil {
		allowed := s.None()
		for _, term := range required.NodeSelectorTerms {
			allowed.InPlaceUnion(s.matchingTerm(term))
		}
		matching.InPlaceIntersection(allowed)
	}
	return matching
}

// BlockingTaint returns a taint that keeps a pod off the shape's nodes, if there is one.
func (s Shape) BlockingTaint(spec *corev1.PodSpec) (corev1.Taint, bool) {
	var applies func(*corev1.Taint) bool
	if spec.NodeName != "" { // The pod passes no scheduler, and the kubelet heeds only NoExecute.
		applies = func(t *corev1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute }
	}
	return schedulinghelper.FindMatchingUntoleratedTaint(klog.Logger{}, s.Taints, spec.Tolerations, applies, true)
}

func requiredAffinity(spec *corev1.PodSpec) *corev1.NodeSelector {
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil {
		return nil
	}
	return spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func (s *Summary) withValue(c *column, value string) *Set {
	set := s.None()
	for _, d := range c.named([]string{value}) {
		d.mark(set, true)
	}
	return set
}

func (s *Summary) matchingTerm(term corev1.NodeSelectorTerm) *Set {
	if len(term.MatchExpressions)+len(term.MatchFields) == 0 {
		return s.None()
	}
	matching := s.all.Clone()
	for i, r := range term.MatchExpressions {
		matching.InPlaceIntersection(s.meeting(r, s.column(r.Key), corev1.NodeSelectorTerm{MatchExpressions: term.MatchExpressions[i : i+1]}))
	}
	for i, r := range term.MatchFields {
		matching.InPlaceIntersection(s.meeting(r, s.names, corev1.NodeSelectorTerm{MatchFields: term.MatchFields[i : i+1]}))
	}
	return matching
}

// meeting returns the nodes that meet the one requirement of a term. It asks the scheduler's own code about
// each kind of node that the requirement can tell apart: without the label, with a value it names, and with another.
func (s *Summary) meeting(r corev1.NodeSelectorRequirement, c *column, term corev1.NodeSelectorTerm) *Set {
	met := s.None()
	selector, err := nodeaffinity.NewNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
	if err != nil {
		return met
	}
	probe := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: unnamed, Labels: map[string]string{}}}
	if selector.Match(probe) {
		met = s.all.Difference(c.labelled)
	}
	meets := func(value string) bool {
		probe.Name, probe.Labels[r.Key] = value, value
		return selector.Match(probe)
	}
	if meets(unnamed) {
		met.InPlaceUnion(c.labelled)
	}
	distinct := c.named(r.Values)
	if r.Operator == corev1.NodeSelectorOpGt || r.Operator == corev1.NodeSelectorOpLt {
		distinct = c.domains
	}
	for _, d := range distinct {
		d.mark(met, meets(d.value))
	}
	return met
}
