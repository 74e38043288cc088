package workload

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload/constraint"
)

// Constraints works out what the kind's schema, webhook and controller demand of this workload.
func (w *Workload) Constraints(accepted bool) *constraint.Set {
	c := &constraint.Set{Accepted: accepted, NameSyntax: content.IsDNS1123Subdomain}
	if !accepted {
		c.Metadata = []constraint.Metadata{{ObjectMeta: w.Meta, Path: metadataPath.Field()}}
	}
	w.Kind.Constrain(w, c)
	return c
}

// WrittenKeys returns the keys of the object at a place in a role's template, such as
// spec.containers[0].env[1], with those that our Go types do not know.
func (w *Workload) WrittenKeys(role *Role, place string) []string {
	steps := strings.FieldsFunc(place, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	return keysOf(w.View(role.TemplatePath).Get(steps...).Value())
}

// keysOf looks into lists, since some errors name a list and mean one of its items.
func keysOf(object gjson.Result) (keys []string) {
	object.ForEach(func(key, value gjson.Result) bool {
		switch {
		case object.IsArray() || key.Str == "items":
			keys = append(keys, keysOf(value)...)
		case object.IsObject() && value.Type != gjson.Null:
			keys = append(keys, key.Str)
		}
		return true
	})
	return keys
}

// Written returns a field as the user wrote it, where the Go type cannot tell zero from unset.
func (w *Workload) Written(path *Path) gjson.Result {
	return w.View(path).Value()
}

// View is Written for a caller that goes on down from there, many times.
func (w *Workload) View(path *Path) jsondoc.View {
	switch {
	case path == nil:
		return w.view()
	case path.form == pathItem:
		return w.View(path.parent).Get(strconv.Itoa(path.index))
	default:
		return w.View(path.parent).Get(path.name)
	}
}
