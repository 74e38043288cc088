package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
)

// OwnerState is the outcome of looking up the owner that a workload's annotation names.
type OwnerState struct {
	// Problem says why the workload cannot have that owner. It is empty if it can, or if nobody looked.
	Problem string
	// Tentative says that the problem may be gone when the request is made for real.
	Tentative bool
}

// checkOwner finds an owner that cannot become an owner reference. The workload would never be collected.
func checkOwner(s *subject) field.ErrorList {
	return ownerProblem(s, !s.owner.Tentative)
}

// checkOwnerOnDryRun finds an owner that may yet come from an earlier document of the same file.
func checkOwnerOnDryRun(s *subject) field.ErrorList {
	return ownerProblem(s, s.owner.Tentative)
}

func ownerProblem(s *subject, applies bool) field.ErrorList {
	if !applies || s.owner.Problem == "" || s.intent.Owner == nil {
		return nil
	}
	return field.ErrorList{field.Invalid(s.annotationPath(api.AnnotationOwner), s.intent.Owner.String(), s.owner.Problem)}
}
