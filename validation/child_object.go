package validation

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/workload/constraint"
)

// checkChildObject finds what makes the API server refuse the objects between a workload and its pods.
func checkChildObject(s *subject) field.ErrorList {
	errs := selected(s.childErrors(false), func(err *field.Error) bool { return !aboutRestartPolicy(err) })
	if len(errs) == 0 {
		return nil
	}
	// An object that copies part of a pod repeats the faults in that part.
	return notAmong(eachTemplate((*subject).podErrors)(s), errs)
}

// judgeChild validates a child, and leads each error back to what the user wrote.
func judgeChild(s *subject, child constraint.Child) field.ErrorList {
	return selected(apiserver.ValidateSpec(child.Object), func(err *field.Error) bool {
		i := slices.IndexFunc(child.Origins, func(origin constraint.Origin) bool { return apiserver.Under(err.Field, origin.Field) })
		if i < 0 || s.release().most.DropsFromJob(err.Field) {
			return false
		}
		err.Field = child.Origins[i].Path.String() + strings.TrimPrefix(err.Field, child.Origins[i].Field)
		reword(err)
		if child.Context != "" {
			err.Detail += " (" + child.Context + ")"
		}
		return true
	})
}
