package validation

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkResources finds requests and limits that the API server refuses.
func checkResources(s *subject, role *workload.Role) (errs field.ErrorList) {
	for _, err := range selected(s.podErrors(role), aboutResources) {
		advised := *err
		switch {
		case strings.HasPrefix(err.Detail, "Limit must be set"):
			advised.Detail = "a device or huge pages cannot be overcommitted; add a limit equal to the request"
		case strings.HasPrefix(err.Detail, "must be less than or equal to"):
			advised.Detail += "; lower the request, or raise the limit"
		}
		errs = append(errs, &advised)
	}
	return errs
}

func aboutResources(err *field.Error) bool {
	return strings.Contains(err.Field, "].resources") || strings.Contains(err.Field, ".spec.resources")
}
