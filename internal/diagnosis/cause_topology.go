package diagnosis

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

// topologyMisfit explains a pod that fits on some node, but not in the domain where it has to be.
func (s *subject) topologyMisfit(p *pod) *Cause {
	cause := &Cause{
		ID: "no-node-topology", Summary: "No node meets the pod's affinity or spread rules",
		Remedy: "Wait for other pods to end, loosen those rules, or add nodes.",
	}
	terms := affinityTerms(p)
	if len(terms) == 0 {
		return cause
	}
	key, size := terms[0].TopologyKey, p.role.Group.Size()
	cause.Summary = fmt.Sprintf("No single %s can take a whole group of %d", key, size)
	cause.Remedy = "Wait for a domain to come free, make the group smaller, or choose a wider topology."
	if !s.Nodes.Read {
		return cause
	}
	domains := map[string][]*corev1.Node{}
	for _, node := range s.usableNodes(p) {
		if value, found := node.Labels[key]; found {
			domains[value] = append(domains[value], node)
		}
	}
	if len(domains) == 0 {
		cause.Summary = "No node that fits has the topology label " + key
		cause.Remedy = "Correct the topology key, or have the nodes labelled."
		return cause
	}
	var largest, fitting int64
	for _, nodes := range domains {
		room := capacity(nodes, p)
		if largest = max(largest, room); room >= p.role.Pods {
			fitting++
		}
	}
	if fitting == 0 {
		cause.Evidence = []string{fmt.Sprintf("Even when empty, the largest of %s would hold only %d.", plural(len(domains), "domain"), largest)}
		cause.Remedy = "Make the group smaller, choose a wider topology, or add nodes to one domain."
	} else {
		cause.Evidence = []string{fmt.Sprintf("%d of %s would hold it when empty, and the workload has %s.", fitting, plural(len(domains), "domain"), plural(len(s.teams), "group"))}
	}
	return cause
}
