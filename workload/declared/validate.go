package declared

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

var kindSyntax = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,62}$`)

// checker gathers the faults of one Spec.
type checker struct{ errs field.ErrorList }

// Check finds what is wrong with a spec, by itself or beside the kinds that are known.
func (s *Spec) Check(known *workload.Registry) field.ErrorList {
	c, path := &checker{}, field.NewPath("spec")
	c.identity(s, path)
	c.clashes(s, path, known)
	c.roles(s.Roles, path.Child("roles"))
	for i, volume := range s.Volumes {
		c.volume(volume, path.Child("volumes").Index(i))
	}
	c.pods(s, path.Child("pods"))
	c.between(path.Child("maxNameLength"), s.MaxNameLength, 1, int32(validation.DNS1123SubdomainMaxLength))
	c.path(path.Child("suspend"), s.Suspend, "spec")
	c.condition(s.Succeeded, path.Child("succeeded"), "status")
	c.condition(s.Failed, path.Child("failed"), "status")
	c.path(path.Child("backoffLimit"), s.BackoffLimit, "spec")
	c.path(path.Child("activeDeadlineSeconds"), s.ActiveDeadlineSeconds, "spec")
	c.path(path.Child("ttlSecondsAfterFinished"), s.TTLSecondsAfterFinished, "spec")
	return c.errs
}

func (c *checker) invalid(at *field.Path, value, problem string) {
	if problem != "" {
		c.errs = append(c.errs, field.Invalid(at, value, problem))
	}
}

func (c *checker) need(unset bool, at *field.Path, detail string) {
	if unset {
		c.errs = append(c.errs, field.Required(at, detail))
	}
}

func (c *checker) forbid(set bool, at *field.Path, detail string) {
	if set {
		c.errs = append(c.errs, field.Forbidden(at, detail))
	}
}

// text accepts an unset value, as do path and between.
func (c *checker) text(at *field.Path, value string, problems func(string) []string) {
	if found := problems(value); value != "" && len(found) > 0 {
		c.invalid(at, value, found[0])
	}
}

func (c *checker) path(at *field.Path, p Path, top string) {
	if p != "" {
		c.invalid(at, string(p), p.problem(top))
	}
}

func (c *checker) between(at *field.Path, value *int32, least, most int32) {
	if value != nil && (*value < least || *value > most) {
		c.errs = append(c.errs, field.Invalid(at, *value, fmt.Sprintf("must be from %d to %d", least, most)))
	}
}

func (c *checker) identity(s *Spec, path *field.Path) {
	c.need(s.Group == "", path.Child("group"), "the part of the apiVersion before the slash, such as example.com")
	c.need(s.Version == "", path.Child("version"), "the part of the apiVersion after the slash, such as v1")
	c.need(s.Kind == "", path.Child("kind"), "the kind as its objects spell it")
	c.need(s.Resource == "", path.Child("resource"), "the plural name, as kubectl api-resources shows it")
	c.text(path.Child("group"), s.Group, content.IsDNS1123Subdomain)
	c.text(path.Child("version"), s.Version, validation.IsDNS1035Label)
	c.text(path.Child("resource"), s.Resource, validation.IsDNS1035Label)
	if s.Kind != "" && !kindSyntax.MatchString(s.Kind) {
		c.invalid(path.Child("kind"), s.Kind, "must be letters and digits, and start with a capital")
	}
	c.forbid(s.Group == DocumentKind.Group, path.Child("group"), "this group is Muster's own")
}

// clashes lets a declared kind have several versions, and no built-in kind one more.
func (c *checker) clashes(s *Spec, path *field.Path, known *workload.Registry) {
	for _, other := range known.All() {
		sameKind, sameResource := other.Kind == s.Kind, other.Resource == s.Resource
		if other.Group != s.Group || !sameKind && !sameResource || other.Declared && sameKind && sameResource && other.Version != s.Version {
			continue
		}
		problem := other.GroupKind().String() + " is built in, and cannot be declared"
		if other.Declared {
			problem = fmt.Sprintf("%s is declared already, with the resource %s", other.GroupKind(), other.Resource)
		}
		if sameKind {
			c.invalid(path.Child("kind"), s.Kind, problem)
		} else {
			c.invalid(path.Child("resource"), s.Resource, problem)
		}
		return
	}
}

func (c *checker) roles(roles []Role, path *field.Path) {
	c.need(len(roles) == 0, path, "add one, such as {name: worker, template: spec.template}")
	for i := range roles {
		r, at := &roles[i], path.Index(i)
		c.role(r, at)
		c.forbid(r.Scale && slices.ContainsFunc(roles[:i], func(other Role) bool { return other.Scale }), at.Child("scale"), "/scale sets the count of one role only")
		for j := range i {
			c.rivals(r, &roles[j], at, path.Index(j))
		}
	}
}

// rivals finds two roles that would write their plans into one template.
func (c *checker) rivals(r, earlier *Role, at, earlierAt *field.Path) {
	if r.entries() == "" && earlier.entries() == "" && r.Name != "" && strings.EqualFold(r.Name, earlier.Name) {
		c.errs = append(c.errs, field.Duplicate(at.Child("name"), r.Name))
	}
	own, other := r.Template, earlier.Template
	if r.entries() != earlier.entries() {
		own, other = cmp.Or(r.entries(), own), cmp.Or(earlier.entries(), other)
	}
	if own.contains(other) || other.contains(own) {
		c.invalid(at.Child("template"), string(r.Template), "overlaps the template of "+earlierAt.String()+"; each role needs its own")
	}
}

func (c *checker) role(r *Role, at *field.Path) {
	top := "spec"
	if r.entries() != "" {
		top = ""
	}
	c.need(r.Name == "" && r.entries() == "", at.Child("name"), "name the role, or the list or map that holds several")
	c.text(at.Child("name"), r.Name, content.IsLabelValue)
	c.path(at.Child("list"), r.List, "spec")
	c.path(at.Child("map"), r.Map, "spec")
	c.forbid(r.List != "" && r.Map != "", at.Child("map"), "roles come from a list or from a map; keep one of the two")
	c.forbid(r.NameField != "" && r.List == "", at.Child("nameField"), "only the entries of a list have one")
	c.forbid(r.Scale && (r.Replicas == "" || r.entries() != ""), at.Child("scale"), "only a single role with replicas can be scaled")
	c.need(r.Template == "", at.Child("template"), "the path of the pod template")
	inEntry := func(at *field.Path, p Path) {
		if c.path(at, p, top); top == "" && r.entries().contains(p) {
			c.invalid(at, string(p), "must start at the entry; leave out "+string(r.entries()))
		}
	}
	if r.Template != wholeEntry || top != "" {
		inEntry(at.Child("template"), r.Template)
	}
	inEntry(at.Child("nameField"), r.NameField)
	count := func(at *field.Path, p Path) {
		if inEntry(at, p); r.Template.contains(p) || p.contains(r.Template) {
			c.invalid(at, string(p), "overlaps the template, which holds no count")
		}
	}
	count(at.Child("replicas"), r.Replicas)
	count(at.Child("maxReplicas"), r.MaxReplicas)
	c.between(at.Child("defaultReplicas"), r.DefaultReplicas, 0, mostPods)
	if r.Factor != nil && r.Factor.Type == intstr.Int {
		c.between(at.Child("factor"), &r.Factor.IntVal, 1, mostPods)
	} else if r.Factor != nil {
		count(at.Child("factor"), Path(r.Factor.StrVal))
	}
	for i, resource := range r.Resources {
		at := at.Child("resources").Index(i)
		c.need((resource.Name == "") == (resource.NameFrom == ""), at.Child("name"), "set either name or nameFrom")
		c.need(resource.Quantity == "", at.Child("quantity"), "the path of the amount")
		c.text(at.Child("name"), resource.Name, content.IsLabelKey)
		inEntry(at.Child("nameFrom"), resource.NameFrom)
		inEntry(at.Child("quantity"), resource.Quantity)
	}
}

func (c *checker) volume(v Volume, at *field.Path) {
	set := slices.DeleteFunc([]string{v.Name, string(v.List), string(v.ClaimTemplates)}, func(value string) bool { return value == "" })
	c.need(len(set) != 1, at, "set one of name, list and claimTemplates")
	c.text(at.Child("name"), v.Name, content.IsDNS1123Label)
	c.path(at.Child("list"), v.List, "spec")
	c.path(at.Child("claimTemplates"), v.ClaimTemplates, "spec")
}

func (c *checker) pods(s *Spec, at *field.Path) {
	p := &s.Pods
	c.text(at.Child("nameLabel"), p.NameLabel, content.IsLabelKey)
	c.text(at.Child("roleLabel"), p.RoleLabel, content.IsLabelKey)
	c.text(at.Child("indexLabel"), p.IndexLabel, content.IsLabelKey)
	c.path(at.Child("firstIndex"), p.FirstIndex, "spec")
	c.path(at.Child("selector"), p.Selector, "spec")
	c.path(at.Child("subdomain"), p.Subdomain, "spec")
	c.condition(p.InOrder, at.Child("inOrder"), "spec")
	c.need(p.IndexLabel == "" && (p.Name != "" || p.FirstIndex != ""), at.Child("indexLabel"), "name and firstIndex need it")
	c.need(p.Name == "" && p.Subdomain != "", at.Child("name"), "subdomain needs it")
	if p.Name == "" {
		return
	}
	needed := []string{"{name}", "{index}"}
	if len(s.Roles) != 1 || s.Roles[0].entries() != "" {
		needed = append(needed, "{role}")
	}
	if slices.ContainsFunc(needed, func(part string) bool { return !strings.Contains(p.Name, part) }) || len(content.IsDNS1123Label(podName(p.Name, "a", "a", 0))) > 0 {
		c.invalid(at.Child("name"), p.Name, "must be a pod's name with "+strings.Join(needed, ", ")+" in it")
	}
}

func (c *checker) condition(condition *Condition, at *field.Path, top string) {
	if condition == nil {
		return
	}
	c.path(at.Child("field"), condition.Field, top)
	c.need((condition.Field == "") == (condition.Condition == ""), at.Child("field"), "set either field or condition")
	c.need((condition.Field == "") != (len(condition.Values) == 0), at.Child("values"), "field and values go together")
	c.forbid(condition.Condition != "" && top != "status", at.Child("condition"), "this is a matter of the spec; use field")
}
