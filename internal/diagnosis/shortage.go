package diagnosis

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// Shortage is a workload that is placed in part, and can do nothing without the rest.
type Shortage struct {
	Cause *Cause
	Since time.Time
	// Pool stands for the nodes with accelerators that its unscheduled pods select. Workloads with the same one compete.
	Pool uint64
	// Lacks is what those pods ask for. Exists is what the pool has, busy or not, and Holds the workload's part of that.
	Lacks, Exists, Holds Accelerators
}

func (s *subject) shortage(causes []Cause) *Shortage {
	cause := first(causes, func(c *Cause) bool { return c.ID == "no-node-resources" || c.ID == "gang-no-room" })
	if cause == nil || !s.together() || !s.nodesAreFinal() {
		return nil
	}
	shortage := &Shortage{Cause: cause, Since: s.since(cause), Lacks: Accelerators{}, Exists: Accelerators{}}
	unscheduled := filter(s.in(PodUnscheduled), func(p *pod) bool { return len(p.accelerators()) > 0 })
	for _, p := range unscheduled {
		shortage.Lacks.Add(p.accelerators())
	}
	pool, names := map[string]bool{}, fnv.New64a()
	for _, node := range s.selectedBy(unscheduled) {
		for name := range shortage.Lacks {
			if count := node.Status.Allocatable.Name(name, "").Value(); count > 0 {
				shortage.Exists[name], pool[node.Name] = shortage.Exists[name]+count, true
			}
		}
		if pool[node.Name] {
			_, _ = names.Write([]byte(node.Name + " ")) // A hash does not fail.
		}
	}
	// What no node has, a driver supplies.
	maps.DeleteFunc(shortage.Lacks, func(name corev1.ResourceName, _ int64) bool { return shortage.Exists[name] == 0 })
	shortage.Pool, shortage.Holds = names.Sum64(), s.held(filter(s.history, func(p *pod) bool { return pool[p.Spec.NodeName] }))
	return shortage
}

// selectedBy returns the nodes that any of the pods selects. It leaves taints aside, and so errs on the side of room.
func (s *subject) selectedBy(pods []*pod) (selected []*corev1.Node) {
	var selectors []nodeaffinity.RequiredNodeAffinity
	for _, alike := range partition(pods, func(p *pod) string { return fmt.Sprint(p.role.Name, p.Spec.NodeSelector) }) {
		selectors = append(selectors, nodeaffinity.GetRequiredNodeAffinity(alike[0].Pod))
	}
	for i := range s.Nodes.Items {
		if slices.ContainsFunc(selectors, func(selector nodeaffinity.RequiredNodeAffinity) bool {
			matches, err := selector.Match(&s.Nodes.Items[i])
			return matches || err != nil
		}) {
			selected = append(selected, &s.Nodes.Items[i])
		}
	}
	return selected
}
