package namespace

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// eachRole runs a check on every role whose pods are created in this cluster.
func eachRole(s *validation.Subject, check func(*workload.Role) field.ErrorList) (errs field.ErrorList) {
	if predict.RunsElsewhere(s.Model()) {
		return nil
	}
	for _, role := range s.Roles {
		if role.Total() > 0 {
			errs = append(errs, check(role)...)
		}
	}
	return errs
}

// eachRoleAtBest is for checks that the LimitRanges' defaults can sway. A fault counts only if it is there with the
// ranges as they are now, in whichever order they are applied.
func eachRoleAtBest(s *validation.Subject, check func(*predict.Workload, *workload.Role) field.ErrorList) field.ErrorList {
	orders := sync.OnceValue(s.LimitRangeOrders)
	return eachRole(s, func(role *workload.Role) (fewest field.ErrorList) {
		if role.Partial || len(check(s.Workload, role)) == 0 {
			return nil
		}
		for i, w := range orders() {
			if errs := check(w, w.Roles[slices.Index(s.Roles, role)]); i == 0 || len(errs) < len(fewest) {
				fewest = errs
			}
		}
		return fewest
	})
}

func specPath(role *workload.Role) *field.Path {
	return role.TemplatePath.Field().Child("spec")
}

// aboutResources puts a remark at a container's resources or, if the user did not write that container, at the pod.
func aboutResources(role *workload.Role, container, message string) *field.Error {
	for path, written := range role.Containers() {
		if written.Name == container {
			return validation.Remark(path.Child("resources").Field(), "%s", message)
		}
	}
	return validation.Remark(specPath(role), "in the added container %q: %s", container, message)
}
