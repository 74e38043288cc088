package diagnosis

import (
	"github.com/muster-dev/muster/workload"
)

// followCounts gives the roles the counts of the child that holds them, where an autoscaler or a user moves those.
func (s *subject) followCounts() {
	if len(s.w.Roles) == 0 {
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
		if live := holder.Role(role.Name); live != nil {
			followRole(role, live)
		}
	}
}

func followRole(role, live *workload.Role) {
	if role.Indexes == live.Indexes {
		role.Pods, role.Group.Count = live.Pods, live.Group.Count
	}
}
