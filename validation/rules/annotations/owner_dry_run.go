package annotations

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var ownerDryRunRule = validation.Rule{
	ID: "owner-dry-run", Severity: validation.Warning, Check: checkOwnerOnDryRun, JudgesUpdates: true,
	Summary: "The owner does not exist in a dry run, which stores no earlier document of the same file.",
	Remedy:  "Make sure that the owner is created before the workload.",
}

// checkOwnerOnDryRun finds an owner that may yet come from an earlier document of the same file.
func checkOwnerOnDryRun(s *validation.Subject) field.ErrorList {
	return ownerProblem(s, s.Owner.Tentative)
}
