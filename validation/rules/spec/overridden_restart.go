package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var overriddenRestartRule = validation.Rule{
	ID: "overridden-restart", Severity: validation.Warning, Check: validation.EachTemplate(checkOverriddenRestart),
	Summary: "The controller replaces the template's restart policy with the role's, which differs.",
	Remedy:  "Set `restartPolicy` on the role, beside `replicas`.",
}

func checkOverriddenRestart(s *validation.Subject, role *workload.Role) field.ErrorList {
	written := role.Template.Spec.RestartPolicy
	if written == "" || written == s.CreatedPod(role).Spec.RestartPolicy || validation.HasField(badChoices(s.Demands().RestartPolicies, false), role.Path.Field()) {
		return nil
	}
	return field.ErrorList{validation.Remark(role.TemplatePath.Child("spec", "restartPolicy").Field(),
		"the role's own restartPolicy replaces this, so pods get %s; set it beside replicas", s.CreatedPod(role).Spec.RestartPolicy)}
}
