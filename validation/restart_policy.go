package validation

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkRestartPolicy finds a policy that the role, or the object that makes its pods, does not support.
func checkRestartPolicy(s *subject) field.ErrorList {
	return append(badChoices(s.constraints().RestartPolicies, false), selected(s.childErrors(false), aboutRestartPolicy)...)
}

func aboutRestartPolicy(err *field.Error) bool {
	return strings.HasSuffix(err.Field, ".spec.restartPolicy")
}
