package admission

import (
	"fmt"
	"slices"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// ChildEdit is a change to one of a workload's children, by someone who may not be its controller.
type ChildEdit struct {
	Parent *workload.Workload
	Child  *workload.ChildObject
	// Old is nil where the parent did not have the child before.
	Old *workload.ChildObject
	// Siblings are the parent's other children that have outgrown their places.
	Siblings []*workload.ChildObject
}

// TakesItsPlace says whether an object is one that the parent's controller would make. It was admitted as part
// of the parent, whoever sends it. Runs have no names to go by, and are compared whole: see isRun.
func TakesItsPlace(parent *workload.Workload, child *workload.ChildObject) bool {
	return len(child.Parts) > 0 && !parent.HasRun(child) && !child.Outgrows(parent) && !slices.ContainsFunc(child.Parts, func(part workload.Part) bool {
		role := parent.PlaceOf(child, part).Role
		return role == nil || part.Template.Annotations[api.AnnotationPlan] != role.Template.Annotations[api.AnnotationPlan]
	})
}

// AdmittedAlone says whether a stored object was planned as a workload of its own, whatever owner it names.
// A child has its parent's plans, and its controller may have copied the parent's record too.
func AdmittedAlone(w *workload.Workload) bool {
	return slices.ContainsFunc(w.Roles, func(role *workload.Role) bool {
		p, err := plan.Read(role.Template.Annotations)
		return err == nil && p.Kind == w.Kind.DisplayName()
	})
}

// HasLimits says whether any policy has limits or validations for a workload.
func (a Admitter) HasLimits(w *workload.Workload) bool {
	policies := a.Match(w)
	return len(policies.Limits()) > 0 || policies.Validates()
}

// ValidateChild holds a workload to its limits and validations as the edit would leave it.
func (a Admitter) ValidateChild(edit ChildEdit) []validation.Finding {
	parent, child := edit.Parent, edit.Child
	before := edit.Siblings
	// Going back to what the parent asks is no growth, so a child that had less stays out.
	if edit.Old != nil && (parent.HasRun(child) || edit.Old.Outgrows(parent)) {
		before = append(slices.Clip(before), edit.Old)
	}
	old, updated := parent.WithChildren(before...), parent.WithChildren(append(slices.Clip(edit.Siblings), child)...)
	if len(child.Deadline) > 0 {
		old.Fields.Deadline, updated.Fields.Deadline = edit.deadlineBefore(), child.Deadline
	}
	for _, role := range updated.Roles {
		if i := slices.IndexFunc(child.Parts, func(part workload.Part) bool { return len(child.Parts) == 1 || part.Role == role.Name }); i >= 0 {
			role.CountPath = child.Parts[i].CountPath
		}
	}
	return append(a.ValidateLimits(updated, old), a.validateAsOwnEdit(edit)...)
}

// deadlineBefore returns, for a new child, the deadline that the controller would have given it.
func (edit ChildEdit) deadlineBefore() []workload.Field {
	if edit.Old != nil {
		return edit.Old.Deadline
	}
	role, path := edit.Parent.PlaceOf(edit.Child, edit.Child.Parts[0]).Role, edit.Child.Deadline[0].Path
	switch whole := edit.Parent.Fields.Deadline; {
	case role != nil && role.Job != nil:
		return []workload.Field{{Path: path, Value: role.Job.ActiveDeadlineSeconds}}
	case role != nil && len(whole) > 0:
		return []workload.Field{{Path: path, Value: whole[0].Value}}
	}
	return nil
}

// ValidateLimits finds how one result of WithChildren is further over a limit than another.
func (a Admitter) ValidateLimits(updated, old *workload.Workload) []validation.Finding {
	findings := a.Validate(validation.Input{Workload: updated, Old: old, Counted: true, Accepted: true})
	for i := range findings {
		findings[i].Message += fmt.Sprintf(" (for %s %q, with its children as they are)", updated.Kind.DisplayName(), updated.Meta.Name)
	}
	return findings
}
