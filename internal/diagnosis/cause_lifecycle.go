package diagnosis

import (
	"fmt"
	"strings"
)

func findDeletion(s *subject) []Cause {
	if s.Workload.Meta.DeletionTimestamp == nil {
		return nil
	}
	return []Cause{{
		ID: "deleting", Summary: "It is being deleted",
		Evidence: quote("Finalizers", strings.Join(s.Workload.Meta.Finalizers, ", ")),
		Remedy:   "Wait. If it stays, check the controller behind each finalizer.",
	}}
}

func findSuspension(s *subject) []Cause {
	if !s.w.Status.Suspended {
		return []Cause{zeroPods(s)}
	}
	if command := s.w.Status.Resume; command != "" {
		return []Cause{{ID: "suspended", Summary: "A command, or one of its own policies, has stopped it", Remedy: "Resume it: " + command}}
	}
	cause := Cause{ID: "suspended", Summary: "Its spec says that it is suspended", Remedy: "Set suspend to false in its spec."}
	// The record stays on a workload that was resumed, and that someone else may have suspended since.
	if at, why := s.lastSuspension(); !at.IsZero() && lastWrite(s.w.Meta, false).Sub(at) <= patience {
		cause.Summary, cause.Evidence = "Muster suspended it, because it was stuck", []string{why}
		cause.Remedy = "Mend that, and set suspend to false in its spec. Where the template has to change, create it again."
	} else if owner := controllerOf(s.w.Meta); owner.Name != "" {
		cause.Remedy = fmt.Sprintf("Look at %s/%s, which controls it.", owner.Kind, owner.Name)
	} else if queue := s.queueName(); queue != "" && s.NoKueue {
		cause.Evidence = []string{fmt.Sprintf("It names the Kueue queue %q, but Kueue is not installed.", queue)}
		cause.Remedy = "Have Kueue installed, or set suspend to false in its spec."
	} else if len(s.Admissions.Items) > 0 {
		cause.Evidence = []string{"Kueue has admitted it, and is yet to resume it."}
		cause.Remedy = "Wait. If it stays suspended, read Kueue's log."
	}
	return []Cause{cause}
}

func zeroPods(s *subject) Cause {
	cause := Cause{ID: "zero-pods", Summary: "Its spec asks for no pods", Remedy: "Raise the count."}
	for _, role := range s.w.Roles {
		switch {
		case role.Ignored:
			cause.Evidence = append(cause.Evidence, "The controller ignores "+role.Path.String()+".")
		case role.Pods == 0:
			cause.Evidence = append(cause.Evidence, role.CountPath.String()+" gives 0.")
		case role.Group.Count == 0:
			cause.Evidence = append(cause.Evidence, role.Group.CountPath.String()+" is 0.")
		}
	}
	return cause
}

// findStuckTermination finds pods that keep their replacements out, past their grace period.
func findStuckTermination(s *subject) []Cause {
	return causeOfEach(s.in(PodTerminating), func(p *pod) *Cause {
		if !s.overdue(*p.DeletionTimestamp) {
			return nil
		}
		return &Cause{
			ID: "stuck-terminating", Summary: "Deleted pods have not gone away, so their places are not free",
			Evidence: append(quote("Node of "+p.Name, p.Spec.NodeName), quote("Finalizers", strings.Join(p.Finalizers, ", "))...),
			Remedy:   "Check that the node is up, and the controller behind each finalizer.",
		}
	})
}
