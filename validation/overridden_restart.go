package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkOverriddenRestart finds a template's restart policy that its pods will not get.
func checkOverriddenRestart(s *subject, role *workload.Role) field.ErrorList {
	written := role.Template.Spec.RestartPolicy
	if written == "" || written == s.pod(role).Spec.RestartPolicy || hasField(badChoices(s.constraints().RestartPolicies, false), role.Path.Field()) {
		return nil
	}
	return field.ErrorList{remark(role.TemplatePath.Child("spec", "restartPolicy").Field(),
		"the role's own restartPolicy replaces this, so pods get %s; set it beside replicas", s.pod(role).Spec.RestartPolicy)}
}
