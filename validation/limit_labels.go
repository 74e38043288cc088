package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/policy"
)

// limitLabels holds a workload to requiredLabels.
func limitLabels(s *subject, limits policy.Limits) field.ErrorList {
	var errs field.ErrorList
	for _, key := range limits.RequiredLabels {
		if s.Meta.Labels[key] == "" {
			errs = append(errs, field.Required(field.NewPath("metadata", "labels").Key(key), fmt.Sprintf("policy %q requires this label", limits.Policy)))
		}
	}
	return errs
}
