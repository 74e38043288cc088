package namespace

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var podSecurityRule = validation.Rule{
	ID: "pod-security", Severity: validation.Warning, Check: checkPodSecurity,
	Summary: "The Pod Security level that the namespace enforces refuses the pods.",
	Remedy:  "Change what the message names, or use a namespace with a lower level.",
}

func checkPodSecurity(s *validation.Subject) field.ErrorList {
	security, enforced := apiserver.PodSecurityOf(s.NamespaceLabels)
	if !enforced {
		return nil
	}
	return eachRole(s, func(role *workload.Role) field.ErrorList {
		pod := s.FinalPod(role).Pod
		if role.Partial || len(security.Violations(pod, apiserver.Compiled)) == 0 {
			return nil
		}
		violations := security.Violations(pod, s.OldestRelease())
		if len(violations) == 0 {
			return nil
		}
		refused := "these pods"
		if own, added := withoutAddedContainers(pod, role); len(added) > 0 && len(security.Violations(own, s.OldestRelease())) == 0 {
			refused = "the added container " + validation.Excerpt(added[0])
		}
		return field.ErrorList{validation.Remark(specPath(role), "the namespace's Pod Security level, %s, refuses %s: %s", security.Level(), refused, describe(violations))}
	})
}

// withoutAddedContainers leaves out the init containers of the controller and of policies, and names them.
func withoutAddedContainers(pod *corev1.Pod, role *workload.Role) (own *corev1.Pod, added []string) {
	own = new(*pod)
	own.Spec.InitContainers = nil
	for _, container := range pod.Spec.InitContainers {
		if slices.ContainsFunc(role.Template.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == container.Name }) {
			own.Spec.InitContainers = append(own.Spec.InitContainers, container)
		} else {
			added = append(added, container.Name)
		}
	}
	return own, added
}

// describe has room for the details of one violation, or for the names of several.
func describe(violations []apiserver.Violation) string {
	const longest = 120
	if only := violations[0]; len(violations) == 1 && only.Detail != "" {
		return words.Cut(only.Reason+" ("+only.Detail+")", longest)
	}
	reasons := make([]string, len(violations))
	for i, violation := range violations {
		reasons[i] = violation.Reason
	}
	return words.Cut(strings.Join(reasons, ", "), longest)
}
