package cluster

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var runtimeClassRule = validation.Rule{
	ID: "runtime-class", Severity: validation.Warning, Check: onThisCluster(checkRuntimeClass),
	Summary: "A runtime class does not exist.",
	Remedy:  "Correct the name, or create the RuntimeClass.",
}

// The API server refuses a pod that names one.
func checkRuntimeClass(s *validation.Subject) (errs field.ErrorList) {
	for _, role := range s.Roles {
		if name := role.Template.Spec.RuntimeClassName; name != nil && !role.Ignored {
			path := role.TemplatePath.Child("spec", "runtimeClassName")
			errs = append(errs, missingClass("RuntimeClass", *name, path, s.Cluster.RuntimeClasses)...)
		}
	}
	return errs
}
