// Package sample builds manifests for tests of validation: the smallest workload of each kind that runs,
// and edits to it by field path. It works on JSON, so that a test can write what no Go type holds.
package sample

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/workload"
)

// Manifest is one workload. Its methods return copies.
type Manifest struct {
	Kind *workload.Kind
	// Container is the name of the main container.
	Container string

	object any
	// role, job and template are the paths of the workers' role, Job spec and pod template.
	role, job, template string
	// roles and leader are the paths of a map of roles, and of the leader's entry in it.
	roles, leader string
	// cluster is the path of a Ray cluster's spec.
	cluster string
}

// Path expands the short forms that stand for the workers' places in any kind: $role, $job, $template,
// $pod for the template's spec, and $main for its first container. Where roles are in a map, $roles
// is that map and $leader the leader's entry. $cluster is the spec of a Ray cluster.
func (m Manifest) Path(path string) string {
	return strings.NewReplacer(
		"$cluster", m.cluster,
		"$roles", m.roles, "$leader", m.leader, "$role", m.role, "$job", m.job, "$template", m.template,
		"$pod", m.template+".spec", "$main", m.template+".spec.containers[0]",
	).Replace(path)
}

// With sets the field at a path, in Kubernetes style, to a value in YAML. An empty value removes the
// field, and the index after a list's last appends.
func (m Manifest) With(path, value string) Manifest {
	steps := stepsOf(m.Path(path))
	m.object = put(runtime.DeepCopyJSONValue(m.object), steps, parse(value), value == "")
	return m
}

// Copy sets the field at a path to the value at another.
func (m Manifest) Copy(from, to string) Manifest {
	value := m.object
	for _, step := range stepsOf(m.Path(from)) {
		if list, isList := value.([]any); isList {
			index, _ := strconv.Atoi(step)
			value = list[index]
		} else {
			object, _ := value.(map[string]any)
			value = object[step]
		}
	}
	return m.With(to, string(encode(value)))
}

// Named sets the name to so many letters.
func (m Manifest) Named(length int) Manifest {
	return m.With("metadata.name", Letters(length))
}

// JSON returns what a client would send.
func (m Manifest) JSON() []byte {
	return encode(m.object)
}

// Letters returns a valid name of that length.
func Letters(length int) string {
	return strings.Repeat("a", length)
}

func stepsOf(path string) (steps []string) {
	for path != "" {
		var step string
		if inner, bracketed := strings.CutPrefix(path, "["); bracketed {
			step, path, _ = strings.Cut(inner, "]")
		} else {
			end := strings.IndexAny(path+".", ".[")
			step, path = path[:end], path[end:]
		}
		steps, path = append(steps, step), strings.TrimPrefix(path, ".")
	}
	return steps
}

func put(node any, steps []string, value any, remove bool) any {
	if len(steps) == 0 {
		return value
	}
	last := remove && len(steps) == 1
	if index, err := strconv.Atoi(steps[0]); err == nil {
		list, _ := node.([]any)
		if index == len(list) {
			list = append(list, nil)
		}
		if last {
			return slices.Delete(list, index, index+1)
		}
		list[index] = put(list[index], steps[1:], value, remove)
		return list
	}
	object, _ := node.(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	object[steps[0]] = put(object[steps[0]], steps[1:], value, remove)
	if last {
		delete(object, steps[0])
	}
	return object
}

func parse(text string) (value any) {
	keepNumbers := func(d *json.Decoder) *json.Decoder { d.UseNumber(); return d }
	if err := yaml.Unmarshal([]byte(cmp.Or(text, "null")), &value, keepNumbers); err != nil {
		panic(fmt.Sprintf("sample: %q is not YAML: %v", text, err))
	}
	return value
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
