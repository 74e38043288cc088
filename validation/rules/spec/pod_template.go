package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var podTemplateRule = validation.Rule{
	ID: "pod-template", Severity: validation.Error, Check: validation.EachJudgedTemplate(checkPodTemplate),
	Summary: "The API server would refuse the pod that the controller makes from a template.",
	Remedy:  "Correct the field. The message is the API server's own.",
}

func checkPodTemplate(s *validation.Subject, role *workload.Role) field.ErrorList {
	return validation.Selected(s.PodErrors(role), func(err *field.Error) bool { return !validation.AboutResources(err) })
}
