package spec

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var resourcesRule = validation.Rule{
	ID: "resources", Severity: validation.Error, Check: validation.EachJudgedTemplate(checkResources),
	Summary: "A request is above its limit, a device has no equal limit, or a resource's name or amount is invalid.",
	Remedy:  "Keep requests within limits. Give a device a whole number as its limit, with no request or the same one.",
}

func checkResources(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	for _, err := range validation.Selected(s.PodErrors(role), validation.AboutResources) {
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
