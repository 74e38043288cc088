package podspec

import (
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
	words := slices.Concat(container.Command, container.Args)
	for _, variable := range container.Env {
		words = append(words, variable.Value)
	}
	for _, probe := range []*corev1.Probe{container.StartupProbe, container.ReadinessProbe, container.LivenessProbe} {
		if probe != nil && probe.Exec != nil {
			words = append(words, probe.Exec.Command...)
		}
	}
	if hooks := container.Lifecycle; hooks != nil {
		for _, hook := range []*corev1.LifecycleHandler{hooks.PostStart, hooks.PreStop} {
			if hook != nil && hook.Exec != nil {
				words = append(words, hook.Exec.Command...)
			}
		}
	}
	return strings.Join(words, " ")
}

// Mentions says whether a container's Text has a word in it.
func Mentions(container *corev1.Container, word string) bool {
	return strings.Contains(Text(container), word)
}

// Sets says whether a container's env has any of the variables.
func Sets(container *corev1.Container, names ...string) bool {
	return slices.ContainsFunc(container.Env, func(e corev1.EnvVar) bool { return slices.Contains(names, e.Name) })
}

// FromField returns a variable that the downward API fills from a field of the pod.
func FromField(name, field string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field}}}
}
