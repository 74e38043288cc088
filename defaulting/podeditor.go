package defaulting

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/policy"
)

// podEditor changes a pod, and writes each change down as a JSON Patch operation. The patch is made of
// the changes themselves, never of a diff, so fields unknown to our Go types survive.
type podEditor struct {
	pod         *corev1.Pod
	heedEnvFrom bool
	// These are the zero place where neither the patch nor the additions are wanted.
	labels, annotations, spec place
	result                    PodResult
}

// place is one field of the pod, as a JSON Pointer and as users read it. All below the zero place is the zero place.
type place struct{ pointer, field string }

func (p place) child(name string) place {
	if p == (place{}) {
		return p
	}
	return place{pointer: p.pointer + "/" + name, field: p.field + "." + name}
}

func (p place) key(key string) place {
	if p == (place{}) {
		return p
	}
	return place{pointer: p.pointer + "/" + jsondoc.Escape(key), field: p.field + "[" + key + "]"}
}

func (p place) index(i int) place {
	return p.key(strconv.Itoa(i))
}

func patch[T any](e *podEditor, at place, value T) {
	if at != (place{}) {
		e.result.Patch = append(e.result.Patch, jsondoc.Operation{Op: "add", Path: at.pointer, Value: jsondoc.Marshal(value)})
	}
}

// record adds a value to the patch and to the list of additions.
func record[T any](e *podEditor, at place, value T, setting string) {
	if patch(e, at, value); at != (place{}) {
		e.result.Additions = append(e.result.Additions, plan.Addition{Field: at.field, Value: e.result.Patch[len(e.result.Patch)-1].Value, Setting: setting})
	}
}

func (e *podEditor) setLabel(key, value string) {
	e.setEntry(e.labels, &e.pod.Labels, key, value)
}

func (e *podEditor) setAnnotation(key, value string) {
	e.setEntry(e.annotations, &e.pod.Annotations, key, value)
}

func (e *podEditor) setEntry(at place, entries *map[string]string, key, value string) {
	if current, found := (*entries)[key]; found && current == value {
		return
	}
	if *entries == nil {
		*entries = map[string]string{}
		patch(e, at, struct{}{})
	}
	(*entries)[key] = value
	record(e, at.key(key), value, "")
}

// fillText sets a field of the spec that is empty.
func (e *podEditor) fillText(name string, field *string, value string) {
	if *field == "" {
		*field = value
		record(e, e.spec.child(name), value, "")
	}
}

// ensure creates the object at a place if it is missing.
func ensure[T any](e *podEditor, at place, object **T) *T {
	if *object == nil {
		*object = new(T)
		patch(e, at, struct{}{})
	}
	return *object
}

func insert[T any](e *podEditor, at place, list *[]T, i int, element T, setting string) {
	if *list == nil {
		patch(e, at, []T{})
	}
	*list = slices.Insert(*list, i, element)
	record(e, at.index(i), element, setting)
}

func push[T any](e *podEditor, at place, list *[]T, element T, setting string) {
	insert(e, at, list, len(*list), element, setting)
}

// container is one of the pod's containers or init containers.
type container struct {
	*corev1.Container
	at place
}

func (e *podEditor) appContainer(i int) container {
	return container{Container: &e.pod.Spec.Containers[i], at: e.spec.child("containers").index(i)}
}

func (e *podEditor) containers() []container {
	spec := &e.pod.Spec
	all := make([]container, 0, len(spec.InitContainers)+len(spec.Containers))
	for i := range spec.InitContainers {
		all = append(all, container{Container: &spec.InitContainers[i], at: e.spec.child("initContainers").index(i)})
	}
	for i := range spec.Containers {
		all = append(all, e.appContainer(i))
	}
	return all
}

// prependEnv puts the variables that a container lacks ahead of its own, so that those can refer to them.
// A setting that ends in "[]" gets each variable's name between the brackets.
func (e *podEditor) prependEnv(c container, variables []corev1.EnvVar, setting string) {
	at, added := c.at.child("env"), 0
	for _, variable := range variables {
		if !podspec.Sets(c.Container, variable.Name) {
			source := setting
			if list, keyed := strings.CutSuffix(setting, "[]"); keyed {
				source = policy.Setting(list, variable.Name)
			}
			insert(e, at, &c.Env, added, variable, source)
			added++
		}
	}
}
