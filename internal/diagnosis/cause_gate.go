package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/kueue"
)

func findGates(s *subject) []Cause {
	inKueue := s.waitsInKueue()
	// A group whose leader has been ready for a while should have no gate of Muster's left.
	due := sets.New[string]()
	for _, p := range s.in(PodRunning) {
		if p.rank == 0 && s.overdue(p.condition(corev1.PodReady).LastTransitionTime) {
			due.Insert(p.member.Group)
		}
	}
	return causeOfEach(s.in(PodGated), func(p *pod) *Cause {
		switch gate := p.Spec.SchedulingGates[0]; {
		case inKueue && hasGate(p, kueue.AdmissionGate):
			return nil
		case gate.Name == api.GateLeaderReady:
			return leaderGate(due.Has(p.member.Group))
		case gate.Name == api.GateDomain:
			return &Cause{
				ID: "gated", Summary: "Muster holds pods while it looks for a topology domain that has room for their group",
				Remedy: "If that takes more than 30 seconds, check that Muster runs, and read its log.", Orderly: !s.overdue(p.CreationTimestamp),
			}
		case strings.HasPrefix(gate.Name, kueue.Prefix):
			return &Cause{ID: "gated", Summary: "Kueue holds pods at the scheduling gate " + gate.Name, Remedy: "Check that Kueue runs, and read its log."}
		default:
			return foreignGate(p, gate)
		}
	})
}

func leaderGate(due bool) *Cause {
	cause := &Cause{
		ID: "gated", Summary: "Muster holds pods until rank 0 of their group is ready",
		Evidence: []string{"The workload has " + api.AnnotationStart + ": " + api.StartLeaderReady + "."},
		Remedy:   "Nothing, if rank 0 is on its way.",
		Orderly:  !due,
	}
	if due {
		cause.Summary = "Rank 0 is ready, but Muster has not lifted its gate " + api.GateLeaderReady
		cause.Remedy = "Check that Muster runs, and read its log."
	}
	return cause
}

func foreignGate(p *pod, gate corev1.PodSchedulingGate) *Cause {
	cause := &Cause{
		ID: "gated", Summary: "Pods are held at the scheduling gate " + gate.Name,
		Evidence: []string{"An admission webhook added the gate: it is not in the pod template."},
		Remedy:   "Check the controller that is meant to lift it.",
	}
	if owner, _, prefixed := strings.Cut(gate.Name, "/"); prefixed {
		cause.Remedy = fmt.Sprintf("Check the controller of %s, which is meant to lift it.", owner)
	}
	if slices.Contains(p.role.Template.Spec.SchedulingGates, gate) {
		cause.Evidence = []string{"It comes from " + p.role.TemplatePath.Child("spec", "schedulingGates").String() + "."}
	}
	return cause
}
