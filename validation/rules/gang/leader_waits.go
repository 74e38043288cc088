package gang

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var leaderWaitsRule = validation.Rule{
	ID: "leader-waits", Severity: validation.Error, Check: checkLeaderWaits,
	Summary: "The workers are to wait for a leader that its controller makes wait for the workers.",
	Remedy:  "Remove muster.dev/start.",
}

func checkLeaderWaits(s *validation.Subject) field.ErrorList {
	for _, leader := range awaitedLeaders(s) {
		if leader.WaitsForPeers {
			return field.ErrorList{field.Invalid(s.AnnotationPath(api.AnnotationStart).Field(), api.StartLeaderReady,
				"the "+leader.Name+" itself waits until the workers are Ready, so nothing would start; remove this annotation")}
		}
	}
	return nil
}

// awaitedLeaders returns the roles that other pods wait for, by the start annotation or by the kind's own field.
func awaitedLeaders(s *validation.Subject) (leaders []*workload.Role) {
	// Where the kind's own field orders several groups, the first of them is the leader.
	if s.Intent.LeaderReady && len(s.Fields.LeaderReady) > 0 && len(s.Groups) > 1 {
		return s.Roles[:1]
	}
	for _, group := range s.Groups {
		if (s.Intent.LeaderReady || group.AwaitsReadyLeader) && group.Size() > 1 && group.Count > 0 {
			leaders = append(leaders, group.Leader())
		}
	}
	return leaders
}
