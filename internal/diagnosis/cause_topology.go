package diagnosis

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload/intent"
)

// unschedulableByTopology explains a pod that fits on some node, but not in the domain where it has to be.
func (s *subject) unschedulableByTopology(p *pod) *Cause {
	cause := &Cause{
		ID: "no-node-topology", Summary: "No node meets the pod's affinity or spread rules",
		Remedy: "Wait for other pods to end, loosen those rules, or add nodes.",
	}
	terms := affinityTerms(p)
	if len(terms) == 0 {
		return cause
	}
	key, size, pods := terms[0].TopologyKey, p.role.Group.Size(), p.role.Pods
	if in, _ := intent.Parse(s.w); s.w.SubgroupSize > 0 && key != in.SameTopology && key != in.ExclusiveTopology {
		size, pods = s.w.SubgroupSize, min(pods, s.w.SubgroupSize) // Only Muster's annotations are about the whole group.
	}
	cause.Summary = fmt.Sprintf("No single %s can take a whole group of %d", key, size)
	cause.Remedy = "Wait for a domain to come free, make the group smaller, or choose a wider topology."
	if !s.Nodes.Read {
		return cause
	}
	summary, placed := s.nodes(), s.fit(p)
	need, domains := placed.Need(float64(pods)), summary.Domains(key, summary.Where(placed.Matching, placed.Tolerates))
	if domains == 0 {
		cause.Summary = "No node that fits has the topology label " + key
		cause.Remedy = "Correct the topology key, or have the nodes labelled."
		return cause
	}
	fitting := summary.GroupRoom(nodes.Groups{Key: key, Count: float64(domains), Exclusive: true, Needs: []nodes.Need{need}})
	if fitting == 0 {
		cause.Evidence = []string{fmt.Sprintf("Even when empty, the largest of %s would hold only %.0f.", words.Count(domains, "domain"), summary.DomainRoom(key, need))}
		cause.Remedy = "Make the group smaller, choose a wider topology, or add nodes to one domain."
		return cause
	}
	cause.Evidence = []string{fmt.Sprintf("%.0f of %s would hold it when empty, and the workload has %s.", fitting, words.Count(domains, "domain"), words.Count(len(s.replicas), "group"))}
	if value, tied := s.peersDomain(p, terms[0]); tied {
		cause.Summary = fmt.Sprintf("The group has started in %s=%s, where the rest of it finds no room", key, value)
		cause.Remedy = "Wait for room in that domain, or delete the group's pods so that it can start in another."
		need.Among = need.Among.Intersection(summary.Matching(&corev1.PodSpec{NodeSelector: map[string]string{key: value}}))
		if room := summary.Room(need); room < need.Pods {
			cause.Evidence = append(cause.Evidence, fmt.Sprintf("Even when empty, that one would hold only %.0f.", room))
			cause.Remedy = "Waiting will not help. Delete the group's pods so that it can start in another domain. One gang of all its pods finds one that holds it."
		}
	} else if !s.Tenants.Read {
		cause.Summary = fmt.Sprintf("The scheduler finds no single %s for a whole group of %d", key, size)
		cause.Evidence = append(cause.Evidence, "Without the pods of all namespaces, Muster cannot tell whether one is free.")
		cause.Remedy = "If all are busy, wait for one to come free. If one is free, the scheduler does not try it: check that Muster runs, and read the workload's events."
	}
	return cause
}

// peersDomain returns the domain to which a term ties a pod, if a pod that it selects has a node.
func (s *subject) peersDomain(p *pod, term corev1.PodAffinityTerm) (value string, tied bool) {
	selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
	if err != nil || !selector.Matches(labels.Set(p.Labels)) {
		return "", false
	}
	peers := filter(s.in(PodStarting, PodStuck, PodRunning), func(peer *pod) bool { return selector.Matches(labels.Set(peer.Labels)) })
	if len(peers) == 0 {
		return "", false
	}
	if node := first(s.Nodes.Items, func(node *corev1.Node) bool { return node.Name == peers[0].Spec.NodeName }); node != nil {
		value, tied = node.Labels[term.TopologyKey]
	}
	return value, tied
}
