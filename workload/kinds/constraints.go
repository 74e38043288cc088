package kinds

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// longestLabel is the limit on a label value, a host name and a Service's name alike.
const longestLabel = 63

var specField = field.NewPath("spec")

// constraints has the short forms in which adapters state their demands.
type constraints struct{ *constraint.Set }

// derive states a name that holds the workload's name once, and must fit a label.
func (c constraints) derive(what, longest string, part *field.Path) {
	c.Names = append(c.Names, constraint.Name{What: what, Longest: longest, Uses: 1, Limit: longestLabel, Part: part})
}

// deriveLoosely is derive for a name whose length does not keep the workload from starting.
func (c constraints) deriveLoosely(what, longest, otherwise string) {
	c.Names = append(c.Names, constraint.Name{What: what, Longest: longest, Uses: 1, Limit: longestLabel, Otherwise: otherwise})
}

func (c constraints) count(path *field.Path, value, least, most int64, reason string) {
	c.Counts = append(c.Counts, constraint.Bound{Path: path, Value: value, Min: least, Max: most, Reason: reason})
}

// bound states a number from zero to most.
func (c constraints) bound(path *field.Path, value, most int64, reason string) {
	c.Bounds = append(c.Bounds, constraint.Bound{Path: path, Value: value, Max: most, Reason: reason})
}

// nonNegative bounds a field that may be unset.
func (c constraints) nonNegative(f workload.Field, otherwise string) {
	if f.Value != nil {
		c.Bounds = append(c.Bounds, constraint.Bound{Path: f.Path.Field(), Value: *f.Value, Max: constraint.Unbounded, Otherwise: otherwise})
	}
}

// entries bounds the length of a list, as the schema does.
func (c constraints) entries(path *field.Path, length, most int) {
	if !c.Accepted {
		c.bound(path, int64(length), int64(most), "that is how many entries the list may have")
	}
}

func (c constraints) format(path *field.Path, value string, syntax constraint.Syntax) {
	c.Formats = append(c.Formats, constraint.Format{Text: constraint.Text{Path: path, Value: value}, Syntax: syntax})
}

func (c constraints) refer(path *field.Path, name, what string, among []string) {
	c.References = append(c.References, constraint.Reference{Text: constraint.Text{Path: path, Value: name}, What: what, Among: among})
}

func (c constraints) forbid(path *field.Path, reason string) {
	c.Conflicts = append(c.Conflicts, field.Forbidden(path, reason))
}

func (c constraints) doubt(path *field.Path, reason string) {
	c.Doubts = append(c.Doubts, field.Forbidden(path, reason))
}

func (c constraints) need(path *field.Path, reason string) {
	c.Conflicts = append(c.Conflicts, field.Required(path, reason))
}

func (c constraints) needRole(name, reason string) {
	c.Roles.Required = append(c.Roles.Required, constraint.RequiredRole{Name: name, Reason: reason})
}

// customResource states what the schemas of all custom resources demand of their pod templates.
func (c constraints) customResource(w *workload.Workload) {
	c.KeyedLists = !c.Accepted
	for _, role := range w.Roles {
		if c.Accepted || !role.Idle() {
			continue
		}
		if role.Template.Spec.Containers == nil && (!role.Ignored || w.Written(role.TemplatePath.Child("spec")).IsObject()) {
			c.need(role.TemplatePath.Child("spec", "containers").Field(), "even a template without pods needs containers; add one")
		}
		c.requiredKeys(w, role)
	}
}

// requiredKeys states what the schema demands of a container even where no pod is made to show the lack.
func (c constraints) requiredKeys(w *workload.Workload, role *workload.Role) {
	require := func(entry *workload.Path, keys ...string) {
		for _, key := range keys {
			if path := entry.Child(key); w.Written(entry).IsObject() && !w.Written(path).Exists() {
				c.need(path.Field(), "even a template without pods needs this; set it, or check the spelling of its key")
			}
		}
	}
	for path, container := range role.Containers() {
		require(path, "name")
		for i := range container.Env {
			require(path.Child("env").Item(i, ""), "name")
		}
		for i := range container.Ports {
			require(path.Child("ports").Item(i, ""), "containerPort")
		}
		for i := range container.VolumeMounts {
			require(path.Child("volumeMounts").Item(i, ""), "name", "mountPath")
		}
	}
}

func choice[T ~string](path *field.Path, value T, allowed ...T) constraint.Choice {
	return constraint.Choice{Text: constraint.Text{Path: path, Value: string(value)}, Allowed: texts(allowed)}
}

// choose states the values that a webhook or controller accepts in a field that may be unset.
func choose[T ~string](c constraints, path *field.Path, value *T, allowed ...T) {
	expect(c, path, value, "", allowed...)
}

// expect is choose for a field whose other values are accepted too, to the effect given.
func expect[T ~string](c constraints, path *field.Path, value *T, otherwise string, allowed ...T) {
	if value != nil {
		stated := choice(path, *value, allowed...)
		stated.Otherwise = otherwise
		c.Choices = append(c.Choices, stated)
	}
}

// enumerate is choose for the values that a schema lists.
func enumerate[T ~string](c constraints, path *field.Path, value *T, allowed ...T) {
	if !c.Accepted {
		choose(c, path, value, allowed...)
	}
}

// unlessEmpty suits a field whose empty value gets a default.
func unlessEmpty[T ~string](value T) *T {
	if value == "" {
		return nil
	}
	return &value
}

func texts[T ~string](values []T) []string {
	converted := make([]string, len(values))
	for i, value := range values {
		converted[i] = string(value)
	}
	return converted
}

func claimChild(spec corev1.PersistentVolumeClaimSpec, path *field.Path) constraint.Child {
	return constraint.Child{
		Object:  &corev1.PersistentVolumeClaim{Spec: spec},
		Context: "in the claim made from this",
		Origins: []constraint.Origin{{Field: "spec", Path: path.Child("spec")}},
	}
}
