package diagnosis

import (
	"fmt"
	"slices"

	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// awaited says what a pod set's controller is right to wait for before it creates the missing pods.
func (s *subject) awaited(set *podSet) string {
	group := set.role.Group
	if set.missing == 0 {
		return ""
	}
	if len(set.pods) == 0 {
		for _, dependency := range group.After {
			if awaited := s.unmet(dependency); awaited != "" {
				return awaited
			}
		}
	}
	others := filter(set.replica.podSets, func(other *podSet) bool {
		return other != set && (len(set.role.After) == 0 || slices.Contains(set.role.After, other.role.Name))
	})
	if set.role.Late && set.job == nil && slices.ContainsFunc(others, (*podSet).unready) {
		return "the other pods to be ready"
	}
	if group.InOrder && slices.ContainsFunc(set.replica.pods(), func(p *pod) bool { return p.live() && p.state != PodRunning }) {
		return "the pod before to be ready"
	}
	if group.LeaderFirst && set.awaitsLeader() {
		return "rank 0 to start"
	}
	return ""
}

func (set *podSet) awaitsLeader() bool {
	leaders := filter(set.replica.pods(), func(p *pod) bool { return p.rank == 0 && p.live() })
	if len(leaders) == 0 {
		return set.role != set.role.Group.Leader() // Nothing holds back the leader's own place.
	}
	return leaders[0].state != PodRunning
}

func (s *subject) unmet(dependency workload.Dependency) string {
	role := s.w.Role(dependency.Role)
	podSets := s.podSets(func(set *podSet) bool { return set.role == role })
	switch {
	case dependency.Complete && slices.ContainsFunc(podSets, (*podSet).unfinished):
		return fmt.Sprintf("%q to complete", dependency.Role)
	case slices.ContainsFunc(podSets, (*podSet).unready):
		return fmt.Sprintf("%q to be ready", dependency.Role)
	}
	return ""
}

func (set *podSet) unfinished() bool {
	return set.missing > 0 || slices.ContainsFunc(set.pods, (*pod).live)
}

func (set *podSet) unready() bool {
	return set.missing > 0 || slices.ContainsFunc(set.pods, func(p *pod) bool { return p.live() && p.state != PodRunning })
}

// findStartOrder finds pods that the spec itself holds back.
func findStartOrder(s *subject) (causes []Cause) {
	if s.w.Status.Suspended {
		return nil
	}
	waiting := s.podSets(func(set *podSet) bool { return set.awaits != "" })
	for _, alike := range partition(waiting, func(set *podSet) string { return set.awaits }) {
		causes = append(causes, Cause{
			ID: "start-order", Summary: fmt.Sprintf("The controller waits for %s before it creates %s", alike[0].awaits, words.Count(missingPods(alike), "more pod")),
			Remedy: "Nothing, if the earlier pods are on their way: the spec asks for this order.",
		})
	}
	return causes
}
