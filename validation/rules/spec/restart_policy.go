package spec

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var restartPolicyRule = validation.Rule{
	ID: "restart-policy", Severity: validation.Error, Check: checkRestartPolicy,
	Summary: "The role, or the Job or StatefulSet that makes its pods, does not support the restart policy.",
	Remedy:  "Use one of the policies that the message lists.",
}

func checkRestartPolicy(s *validation.Subject) field.ErrorList {
	return append(badChoices(s.Demands().RestartPolicies, false), validation.Selected(s.ChildErrors(false), aboutRestartPolicy)...)
}

func aboutRestartPolicy(err *field.Error) bool {
	return strings.HasSuffix(err.Field, ".spec.restartPolicy")
}
