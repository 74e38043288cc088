package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/workload"
)

// checkLeaderWaits finds a leader and workers that would each wait for the other.
func checkLeaderWaits(s *subject) field.ErrorList {
	for _, leader := range awaitedLeaders(s) {
		if leader.WaitsForPeers {
			return field.ErrorList{field.Invalid(s.annotationPath(api.AnnotationStart), api.StartLeaderReady,
				"the "+leader.Name+" itself waits until the workers are Ready, so nothing would start; remove this annotation")}
		}
	}
	return nil
}

// awaitedLeaders returns the roles that the start annotation makes other pods wait for.
func awaitedLeaders(s *subject) (leaders []*workload.Role) {
	if !s.intent.LeaderReady {
		return nil
	}
	// Where the kind's own field orders several groups, the first of them is the leader.
	if len(s.Fields.LeaderReady) > 0 && len(s.Groups) > 1 {
		return s.Roles[:1]
	}
	for _, group := range s.Groups {
		if group.Size() > 1 && group.Count > 0 {
			leaders = append(leaders, group.Leader())
		}
	}
	return leaders
}
