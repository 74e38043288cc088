package goodjobs

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/build"
)

func TestServiceQuotaIsLeftToTheUser(t *testing.T) {
	t.Parallel()
	for kind, completionMode := range map[string]string{"Job": "spec.completionMode", "CronJob": "spec.jobTemplate.spec.completionMode"} {
		eachKind(t, []string{kind}, func(s *site, b build.Builder) {
			s.useQuota("services: 1")
			s.submit(b.Set(completionMode, `"Indexed"`))
			// The subdomain also shows a Service that the reconciler has yet to create.
			s.observe("subdomain: %q", s.running(2)[0].Spec.Subdomain)
			s.create("{apiVersion: v1, kind: Service, metadata: {name: dashboard}, spec: {ports: [{port: 6006}]}}")
		})
	}
}
