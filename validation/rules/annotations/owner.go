package annotations

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/validation"
)

var ownerRule = validation.Rule{
	ID: "owner", Severity: validation.Error, Check: checkOwner, JudgesUpdates: true,
	Summary: "The owner that muster.dev/owner names does not exist, is of a kind that may not own, or may not be read by the requester.",
	Remedy:  "Create the owner first, in the same namespace, and name it as RESOURCE.GROUP/NAME.",
}

// The workload would never be collected.
func checkOwner(s *validation.Subject) field.ErrorList {
	return ownerProblem(s, !s.Owner.Tentative)
}

func ownerProblem(s *validation.Subject, applies bool) field.ErrorList {
	if !applies || s.Owner.Problem == "" || s.Intent.Owner == nil {
		return nil
	}
	return field.ErrorList{field.Invalid(s.AnnotationPath(api.AnnotationOwner).Field(), s.Intent.Owner.String(), s.Owner.Problem)}
}
