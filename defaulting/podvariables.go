package defaulting

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Contested is one of Muster's variables that a container's envFrom may hold too.
type Contested struct {
	Container, Name string
	// Set says that the job needs the variable, so that Muster's value hides any other. Otherwise it is left out.
	Set bool
}

// variable is one of Muster's own.
type variable struct {
	name, value string
	need        need
}

// need decides about a variable that a container's envFrom may hold. Muster cannot read the source.
type need uint8

const (
	// optional is left out, unless the container's manifest mentions it.
	optional need = iota
	// required is set: without it, the pods would not meet.
	required
	// perPod is set: it differs from pod to pod, so no ConfigMap or Secret can be right.
	perPod
)

func requiredIf(condition bool) need {
	if condition {
		return required
	}
	return optional
}

// setVariables puts Muster's variables at the head of a container's own.
func (e *podEditor) setVariables(c container, variables ...variable) {
	env := make([]corev1.EnvVar, 0, len(variables))
	for _, v := range variables {
		if v.need != perPod && e.mayHide(c, v.name) {
			set := v.need == required || podspec.Mentions(c.Container, v.name)
			e.result.Contested = append(e.result.Contested, Contested{Container: c.Name, Name: v.name, Set: set})
			if !set {
				continue
			}
		}
		env = append(env, corev1.EnvVar{Name: v.name, Value: v.value})
	}
	e.prependEnv(c, env, "")
}

// mayHide says whether adding a variable could hide a value that the user gave through envFrom.
func (e *podEditor) mayHide(c container, name string) bool {
	return e.heedEnvFrom && c.mayImport(name)
}

func (c container) mayImport(name string) bool {
	return podspec.MayImport(c.Container, name) && !podspec.Sets(c.Container, name)
}
