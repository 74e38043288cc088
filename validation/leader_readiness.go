package validation

import "k8s.io/apimachinery/pkg/util/validation/field"

// checkLeaderReadiness finds a leader whose probe may wait for workers that are held back for it.
// What a probe checks cannot be seen from here, so any probe counts.
func checkLeaderReadiness(s *subject) field.ErrorList {
	var errs field.ErrorList
	for _, leader := range awaitedLeaders(s) {
		for path, container := range leader.Containers() {
			probe := "readinessProbe"
			if container.ReadinessProbe == nil {
				probe = "startupProbe"
			}
			if container.ReadinessProbe != nil || container.StartupProbe != nil {
				errs = append(errs, field.Forbidden(path.Child(probe).Field(), "the workers start only once this passes; if it waits for them, nothing ever starts"))
				break
			}
		}
	}
	return errs
}
