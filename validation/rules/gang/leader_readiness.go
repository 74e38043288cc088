package gang

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var leaderReadinessRule = validation.Rule{
	ID: "leader-readiness", Severity: validation.Warning, Symptoms: validation.NotReady, Check: checkLeaderReadiness,
	Summary: "The workers wait for a leader whose readiness may depend on them.",
	Remedy:  "Make sure that the leader becomes Ready on its own.",
}

// What a probe checks cannot be seen from here, so any probe counts.
func checkLeaderReadiness(s *validation.Subject) (errs field.ErrorList) {
	for _, leader := range awaitedLeaders(s) {
		if probe := readinessProbe(leader); probe != nil {
			errs = append(errs, field.Forbidden(probe.Field(), "the workers start only once this passes; if it waits for them, nothing ever starts"))
		}
	}
	return errs
}

// readinessProbe returns the place of the first probe that a role's readiness waits for, or nil.
func readinessProbe(role *workload.Role) *workload.Path {
	for path, container := range role.Containers() {
		if container.ReadinessProbe != nil {
			return path.Child("readinessProbe")
		} else if container.StartupProbe != nil {
			return path.Child("startupProbe")
		}
	}
	return nil
}
