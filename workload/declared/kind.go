package declared

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// Add returns the known kinds and the one that a spec describes, or else the faults of that spec.
func Add(known *workload.Registry, spec Spec) (*workload.Registry, field.ErrorList) {
	if errs := spec.Check(known); len(errs) > 0 {
		return nil, errs
	}
	kind := &workload.Kind{
		GroupVersionKind: spec.GroupVersionKind(),
		Resource:         spec.Resource,
		Declared:         true,
		Builtin:          !strings.Contains(spec.Group, "."), // The group of a custom resource must have a dot.
		Scales:           slices.ContainsFunc(spec.Roles, func(r Role) bool { return r.Scale }),
		NameLabel:        spec.Pods.NameLabel,
		ListKeys:         spec.listKeys(),
		Edits:            workload.EditsRolled,
		Adapter:          adapter{&spec},
	}
	// The first to have a name keeps it, so that one more kind changes the meaning of no policy.
	if i := slices.IndexFunc(known.All(), func(other *workload.Kind) bool { return other.Kind == kind.Kind }); i >= 0 {
		kind.Qualified = known.All()[i].Group != kind.Group
	}
	if spec.Suspend != "" {
		kind.Suspend = workload.NewPath(spec.Suspend.steps()...)
	}
	return workload.NewRegistry(append(known.All(), kind)...), nil
}

func (s *Spec) listKeys() map[string]string {
	keys := map[string]string{}
	add := func(list, key Path) {
		if steps := list.steps(); len(steps) > 0 && key != "" {
			keys[steps[len(steps)-1]] = string(key)
		}
	}
	for _, role := range s.Roles {
		add(role.List, role.NameField)
	}
	for _, volume := range s.Volumes {
		add(volume.ClaimTemplates, "metadata.name")
	}
	return keys
}
