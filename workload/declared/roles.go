package declared

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// entry is the part of an object that one role's paths start from.
type entry struct {
	value
	name string
}

func (a adapter) translateRoles(w *workload.Workload, o *object) (roles []*workload.Role) {
	for i := range a.Roles {
		source := &a.Roles[i]
		for _, e := range o.reader.entriesOf(source) {
			role := a.translateRole(o, source, e)
			if roles = append(roles, role); source.Scale {
				w.Fields.Scale = role.CountPath
			}
		}
	}
	return roles
}

func (r *reader) entriesOf(source *Role) (entries []entry) {
	switch holder := r.get(source.entries()); {
	case source.List != "":
		for _, item := range r.items(holder) {
			entries = append(entries, r.listEntry(source, holder, item))
		}
	case source.Map != "":
		r.expect(holder, "a map", holder.IsObject()).ForEach(func(key, item gjson.Result) bool {
			if item.Type != gjson.Null { // The API server drops a null.
				entries = append(entries, entry{value{item, holder.path.Key(key.Str)}, key.Str})
			}
			return true
		})
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	default:
		entries = []entry{{r.top, source.Name}}
	}
	return entries
}

// listEntry goes by the entry's name where it has one, which outlives a reordering.
func (r *reader) listEntry(source *Role, list, item value) entry {
	key, position := cmp.Or(source.NameField, "name"), item.path.Index()
	switch name := r.follow(item, key); {
	case name.Type == gjson.String && name.Str != "":
		return entry{value{item.Result, list.path.Item(position, string(key)+"="+name.Str)}, name.Str}
	case name.Type == gjson.Number:
		return entry{item, name.Raw}
	case source.NameField != "" && item.IsObject():
		r.missing(name, "the role's name")
	}
	return entry{item, fmt.Sprint(cmp.Or(source.Name, "role"), "-", position)}
}

// translateRole gives a role without a usable template no pods, unless the controller makes them all the same.
func (a adapter) translateRole(o *object, source *Role, e entry) *workload.Role {
	r, known := &o.reader, len(o.reader.mismatches)
	template := r.follow(e.value, source.Template)
	role := &workload.Role{
		Name: e.name, Template: decode[corev1.PodTemplateSpec](r, template, "a pod template"),
		Path: cmp.Or(e.path, template.path), TemplatePath: template.path,
		Late: source.Late, WaitsForPeers: source.Late, Partial: a.Partial,
	}
	leftOut := role.Template == nil && len(r.mismatches) == known
	o.count(role, source, e.value)
	o.requests[role.Name] = r.requests(source, e.value)
	if role.Template == nil {
		role.Template, role.Unwritten = &corev1.PodTemplateSpec{}, true
		if role.Ignored = !leftOut || source.Optional || !a.Partial; role.Ignored {
			role.Scaling = nil
		}
		if leftOut && !source.Optional && !a.Partial && role.Pods > 0 {
			r.missing(template, "a pod template")
		}
	}
	return role
}

// count gives a role its pods, and the fields that set them.
func (o *object) count(role *workload.Role, source *Role, from value) {
	read := func(at Path, unset int64) (int64, *workload.Path) {
		v := o.reader.follow(from, at)
		number := o.reader.number(v)
		if number != nil {
			o.counts = append(o.counts, constraint.Bound{Path: v.path.Field(), Value: *number, Max: mostPods})
		}
		return min(max(ptr.Deref(number, unset), 0), mostPods), v.path
	}
	factor, factorPath := int64(1), (*workload.Path)(nil)
	if stated := source.Factor; stated != nil && stated.Type == intstr.Int {
		factor = int64(stated.IntVal)
	} else if stated != nil {
		factor, factorPath = read(Path(stated.StrVal), 1)
	}
	replicas, path := read(source.Replicas, int64(ptr.Deref(source.DefaultReplicas, 1)))
	role.Pods, role.CountPath = min(replicas*factor, mostPods), cmp.Or(path, factorPath, role.Path)
	if most, path := read(source.MaxReplicas, 0); most > replicas {
		role.Scaling = &workload.Scaling{Min: role.Pods, Max: min(most*factor, mostPods), MaxPath: path}
	}
}

func (r *reader) requests(source *Role, from value) corev1.ResourceList {
	requests := corev1.ResourceList{}
	for _, stated := range source.Resources {
		name, amount := cmp.Or(stated.Name, r.text(r.follow(from, stated.NameFrom))), r.follow(from, stated.Quantity)
		quantity, valid := parseQuantity(amount.String())
		if !r.expect(amount, "a quantity", valid).unset() && name != "" {
			requests[corev1.ResourceName(name)] = quantity
		}
	}
	return requests
}

func parseQuantity(text string) (resource.Quantity, bool) {
	if jsondoc.HasHugeExponent([]byte(text)) {
		return resource.Quantity{}, false
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil && quantity.Sign() >= 0
}
