package diagnosis

import (
	"github.com/muster-dev/muster/workload"
)

// followCounts gives the roles the counts of the child that holds them, where an autoscaler or a user moves those.
func (s *subject) followCounts() {
	if len(s.w.Roles) == 0 || len(s.jobs) == 0 {
		return
	}
	member, _ := s.w.Kind.Locate(s.w.Pod(s.w.Roles[0].First()))
	holder := s.jobs[member.GangScope]
	if holder == nil || holder.Kind != member.HeldBy {
		return
	}
	// The snapshot's own model must stay as it is.
	s.w = s.w.Kind.Wrap(s.w.Object, s.w.JSON())
	for _, role := range s.w.Roles {
		if live := holder.Role(role.Name); live != nil && live.Indexes == role.Indexes {
			role.Pods, role.Group.Count = live.Pods, live.Group.Count
		}
	}
}

// podsByReplica has an entry for each replica that a group should have now.
func (s *subject) podsByReplica(group *workload.Group) map[int64][]*pod {
	byReplica := map[int64][]*pod{}
	var unindexed int64
	for _, p := range s.history {
		switch index := p.member.Replica; {
		case p.role.Group != group:
		case group.Sparse && p.live() && p.rank == workload.NoIndex: // The controller does not say which go together.
			index, unindexed = unindexed/group.Size(), unindexed+1
			byReplica[index] = append(byReplica[index], p)
		// Any other beyond the count is on its way out, or is a surge that nobody need wait for.
		case index < group.Count || group.Sparse && p.live():
			byReplica[index] = append(byReplica[index], p)
		}
	}
	for index := range min(group.Count, maxEmptyReplicas) {
		if byReplica[index] == nil && (!group.Sparse || int64(len(byReplica)) < group.Count) {
			byReplica[index] = nil
		}
	}
	return byReplica
}
