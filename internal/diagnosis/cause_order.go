package diagnosis

import (
	"fmt"
	"slices"

	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// awaited says what a crew's controller is right to wait for before it creates the missing pods.
func (s *subject) awaited(c *crew) string {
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
	others := filter(c.team.crews, func(other *crew) bool { return other != c })
	if c.role.Late && c.job == nil && slices.ContainsFunc(others, (*crew).unready) {
		return "the other pods to be ready"
	}
	if group.LeaderFirst && c.awaitsLeader() {
		return "rank 0 to start"
	}
	return ""
}

func (c *crew) awaitsLeader() bool {
	leaders := filter(c.team.pods(), func(p *pod) bool { return p.rank == 0 && p.live() })
	if len(leaders) == 0 {
		return c.role != c.role.Group.Leader() // Nothing holds back the leader's own place.
	}
	return leaders[0].state != PodRunning
}

func (s *subject) unmet(dependency workload.Dependency) string {
	role := s.w.Role(dependency.Role)
	crews := s.crews(func(c *crew) bool { return c.role == role })
	switch {
	case dependency.Complete && slices.ContainsFunc(crews, (*crew).unfinished):
		return fmt.Sprintf("%q to complete", dependency.Role)
	case slices.ContainsFunc(crews, (*crew).unready):
		return fmt.Sprintf("%q to be ready", dependency.Role)
	}
	return ""
}

func (c *crew) unfinished() bool {
	return c.missing > 0 || slices.ContainsFunc(c.pods, (*pod).live)
}

func (c *crew) unready() bool {
	return c.missing > 0 || slices.ContainsFunc(c.pods, func(p *pod) bool { return p.live() && p.state != PodRunning })
}

// findStartOrder finds pods that the spec itself holds back.
func findStartOrder(s *subject) (causes []Cause) {
	if s.w.Status.Suspended {
		return nil
	}
	var order []string
	missing := map[string]int64{}
	for _, c := range s.crews(func(c *crew) bool { return c.awaits != "" }) {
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
