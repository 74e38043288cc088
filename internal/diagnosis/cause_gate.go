package diagnosis

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
)

func findGates(s *subject) []Cause {
	inKueue := s.waitsInKueue()
	return causeOfEach(s.in(PodGated), func(p *pod) *Cause {
		if inKueue && hasGate(p, kueueAdmissionGate) {
			return nil
		}
		gate := p.Spec.SchedulingGates[0].Name
		switch {
		case gate == api.GateLeaderReady:
			return s.leaderGate(p)
		case strings.HasPrefix(gate, "kueue.x-k8s.io/"):
			return &Cause{ID: "gated", Summary: "Kueue holds pods at the scheduling gate " + gate, Remedy: "Check that Kueue runs, and read its log."}
		}
		cause := &Cause{
			ID: "gated", Summary: "Pods are held at the scheduling gate " + gate,
			Evidence: []string{"An admission webhook added the gate: it is not in the pod template."},
			Remedy:   "Check the controller that is meant to lift it.",
		}
		if owner, _, prefixed := strings.Cut(gate, "/"); prefixed {
			cause.Remedy = fmt.Sprintf("Check the controller of %s, which is meant to lift it.", owner)
		}
		for _, written := range p.role.Template.Spec.SchedulingGates {
			if written.Name == gate {
				cause.Evidence = []string{"It comes from " + p.role.TemplatePath.Child("spec", "schedulingGates").String() + "."}
			}
		}
		return cause
	})
}

func (s *subject) leaderGate(p *pod) *Cause {
	cause := &Cause{
		ID: "gated", Summary: "Muster holds pods until rank 0 of their group is ready",
		Evidence: []string{"The workload has " + api.AnnotationStart + ": " + api.StartLeaderReady + "."},
		Remedy:   "Nothing, if rank 0 is on its way.",
	}
	for _, leader := range s.pods {
		if leader.rank == 0 && leader.member.Group == p.member.Group && leader.state == PodRunning && s.overdue(leader.condition(corev1.PodReady).LastTransitionTime) {
			cause.Summary = "Rank 0 is ready, but Muster has not lifted its gate " + api.GateLeaderReady
			cause.Remedy = "Check that Muster runs, and read its log."
		}
	}
	return cause
}
