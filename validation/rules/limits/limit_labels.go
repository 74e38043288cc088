package limits

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
)

var limitLabelsRule = validation.Rule{
	ID: "limit-labels", Severity: validation.Error, Limit: limitLabels,
	Summary: "The workload lacks one of a policy's requiredLabels.",
	Remedy:  "Add the label to the workload's own metadata.",
}

func limitLabels(s *validation.Subject, limits policy.Limits) field.ErrorList {
	var errs field.ErrorList
	for _, key := range limits.RequiredLabels {
		if s.Meta.Labels[key] == "" {
			errs = append(errs, field.Required(field.NewPath("metadata", "labels").Key(key),
				fmt.Sprintf("policy %q requires this label (limits.requiredLabels)", limits.Policy)))
		}
	}
	return errs
}
