package diagnosis

import (
	"fmt"
	"slices"

	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// awaited says what a pod set's controller is right to wait for before it creates the missing pods.
func (s *subject) awaited(c *podSet) string {
	group := c.role.Group
	if c.missing == 0 {
		return ""
	}
	if len(c.pods) == 0 {
		for _, dependency := range group.After {
			if awaited := s.unmet(dependency); awaited != "" {
				return awaited
			}
		}
	}
	others := filter(c.replica.podSets, func(other *podSet) bool { return other != c })
	if c.role.Late && c.job == nil && slices.ContainsFunc(others, (*podSet).unready) {
		return "the other pods to be ready"
	}
	if group.LeaderFirst && c.awaitsLeader() {
		return "rank 0 to start"
	}
	return ""
}

func (c *podSet) awaitsLeader() bool {
	leaders := filter(c.replica.pods(), func(p *pod) bool { return p.rank == 0 && p.live() })
	if len(leaders) == 0 {
		return c.role != c.role.Group.Leader() // Nothing holds back the leader's own place.
	}
	return leaders[0].state != PodRunning
}

func (s *subject) unmet(dependency workload.Dependency) string {
	role := s.w.Role(dependency.Role)
	podSets := s.podSets(func(c *podSet) bool { return c.role == role })
	switch {
	case dependency.Complete && slices.ContainsFunc(podSets, (*podSet).unfinished):
		return fmt.Sprintf("%q to complete", dependency.Role)
	case slices.ContainsFunc(podSets, (*podSet).unready):
		return fmt.Sprintf("%q to be ready", dependency.Role)
	}
	return ""
}

func (c *podSet) unfinished() bool {
	return c.missing > 0 || slices.ContainsFunc(c.pods, (*pod).live)
}

func (c *podSet) unready() bool {
	return c.missing > 0 || slices.ContainsFunc(c.pods, func(p *pod) bool { return p.live() && p.state != PodRunning })
}

// findStartOrder finds pods that the spec itself holds back.
func findStartOrder(s *subject) (causes []Cause) {
	if s.w.Status.Suspended {
		return nil
	}
	var order []string
	missing := map[string]int64{}
	for _, c := range s.podSets(func(c *podSet) bool { return c.awaits != "" }) {
		if missing[c.awaits] == 0 {
			order = append(order, c.awaits)
		}
		missing[c.awaits] += c.missing
	}
	for _, awaited := range order {
		causes = append(causes, Cause{
			ID: "start-order", Summary: fmt.Sprintf("The controller waits for %s before it creates %s", awaited, words.Count(missing[awaited], "more pod")),
			Remedy: "Nothing, if the earlier pods are on their way: the spec asks for this order.",
		})
	}
	return causes
}
