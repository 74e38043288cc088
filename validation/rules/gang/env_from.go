package gang

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var envFromRule = validation.Rule{
	ID: "env-from", Severity: validation.Warning, Check: checkEnvFrom,
	Summary: "A container's envFrom, which Muster cannot read, may hold a variable that the job needs and Muster sets.",
	Remedy:  "If it does, add the variable to env with the value $(NAME). If not, ignore the warning.",
}

func checkEnvFrom(s *validation.Subject) field.ErrorList {
	var errs field.ErrorList
	for _, role := range s.Roles {
		if role.Total() == 0 || !importsVariables(role) {
			continue
		}
		for path, container := range role.Containers() {
			if why := contestedVariables(container, s.FinalPod(role).Contested); why != "" {
				errs = append(errs, field.Forbidden(path.Child("envFrom").Field(), why))
			}
		}
	}
	return errs
}

func importsVariables(role *workload.Role) bool {
	imports := func(c corev1.Container) bool { return len(c.EnvFrom) > 0 }
	return slices.ContainsFunc(role.Template.Spec.Containers, imports) || slices.ContainsFunc(role.Template.Spec.InitContainers, imports)
}

// contestedVariables keeps quiet about those that are left out to no effect.
func contestedVariables(container *corev1.Container, contested []defaulting.Contested) string {
	var set, notes []string
	for _, variable := range contested {
		switch {
		case variable.Container != container.Name:
		case variable.Set:
			set = append(set, variable.Name)
		case variable.Name == peers.EnvTorchProcesses && !podspec.Mentions(container, "--nproc"):
			notes = append(notes, "Muster leaves "+variable.Name+" to this, and without it torchrun starts one process")
		}
	}
	if len(set) > 0 {
		notes = slices.Insert(notes, 0, "the job needs "+strings.Join(set, ", ")+", so Muster's values hide any from here")
	}
	if len(notes) == 0 {
		return ""
	}
	return strings.Join(notes, "; ") + "; set your own in env"
}
