package diagnosis

import (
	"fmt"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/words"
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
	key, size := terms[0].TopologyKey, p.role.Group.Size()
	cause.Summary = fmt.Sprintf("No single %s can take a whole group of %d", key, size)
	cause.Remedy = "Wait for a domain to come free, make the group smaller, or choose a wider topology."
	if !s.Nodes.Read {
		return cause
	}
	summary, placed := s.nodes(), s.fit(p)
	need, domains := placed.Need(float64(p.role.Pods)), summary.Domains(key, summary.Where(placed.Matching, placed.Tolerates))
	if domains == 0 {
		cause.Summary = "No node that fits has the topology label " + key
		cause.Remedy = "Correct the topology key, or have the nodes labelled."
		return cause
	}
	fitting := summary.GroupRoom(nodes.Groups{Key: key, Count: float64(domains), Exclusive: true, Needs: []nodes.Need{need}})
	if fitting == 0 {
		cause.Evidence = []string{fmt.Sprintf("Even when empty, the largest of %s would hold only %.0f.", words.Count(domains, "domain"), summary.DomainRoom(key, need))}
		cause.Remedy = "Make the group smaller, choose a wider topology, or add nodes to one domain."
	} else {
		cause.Evidence = []string{fmt.Sprintf("%.0f of %s would hold it when empty, and the workload has %s.", fitting, words.Count(domains, "domain"), words.Count(len(s.replicas), "group"))}
	}
	return cause
}
