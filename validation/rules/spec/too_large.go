package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var tooLargeRule = validation.Rule{
	ID: validation.RuleTooLarge, Severity: validation.Error, Check: func(s *validation.Subject) field.ErrorList { return validation.CheckSize(s.Model()) },
	Summary: "The workload has more than 500 roles or 2,000 containers. Only policy limits are checked beside this.",
	Remedy:  "Split the workload, or turn the rule off in a policy to have it checked in full.",
}
