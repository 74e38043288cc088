package podspec

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Literal returns the text that a container's env gives a variable, or "".
func Literal(container *corev1.Container, name string) string {
	for _, variable := range slices.Backward(container.Env) { // The last of a name counts.
		if variable.Name == name {
			return variable.Value
		}
	}
	return ""
}

// MayImport says whether a container's envFrom could hold any of the variables. An entry in env would hide that value.
func MayImport(container *corev1.Container, names ...string) bool {
	return slices.ContainsFunc(container.EnvFrom, func(source corev1.EnvFromSource) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return len(name) > len(source.Prefix) && strings.HasPrefix(name, source.Prefix)
		})
	})
}

// Text returns what a manifest shows of what a container runs: its command line, the values of its
// variables, and the commands of its probes and hooks.
func Text(container *corev1.Container) string {
	return strings.Join(slices.Collect(texts(container)), " ")
}

// Mentions says whether one of the parts of a container's Text has a word in it.
func Mentions(container *corev1.Container, word string) bool {
	for text := range texts(container) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func texts(container *corev1.Container) iter.Seq[string] {
	return func(yield func(string) bool) {
		each := func(list ...string) bool {
			return !slices.ContainsFunc(list, func(text string) bool { return !yield(text) })
		}
		goOn := each(container.Command...) && each(container.Args...)
		for i := range container.Env {
			goOn = goOn && yield(container.Env[i].Value)
		}
		for _, probe := range []*corev1.Probe{container.StartupProbe, container.ReadinessProbe, container.LivenessProbe} {
			goOn = goOn && (probe == nil || probe.Exec == nil || each(probe.Exec.Command...))
		}
		if hooks := container.Lifecycle; hooks != nil {
			for _, hook := range []*corev1.LifecycleHandler{hooks.PostStart, hooks.PreStop} {
				goOn = goOn && (hook == nil || hook.Exec == nil || each(hook.Exec.Command...))
			}
		}
	}
}

// Sets says whether a container's env has any of the variables.
func Sets(container *corev1.Container, names ...string) bool {
	return slices.ContainsFunc(container.Env, func(e corev1.EnvVar) bool { return slices.Contains(names, e.Name) })
}

// FromField returns a variable that the downward API fills from a field of the pod.
func FromField(name, field string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field}}}
}
