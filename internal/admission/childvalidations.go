package admission

import (
	"fmt"
	"slices"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// validateAsOwnEdit holds a child's edit to the validations, as if the workload itself had been edited so.
func (a Admitter) validateAsOwnEdit(edit ChildEdit) []validation.Finding {
	if !a.Match(edit.Parent.WithChildren(edit.Child)).Validates() {
		return nil
	}
	updated := asOwn(edit.Parent, edit.Child)
	findings := a.onlyValidations(updated, edit.Parent)
	if len(findings) > 0 && edit.Old != nil {
		// Neither what the child had, nor a return to what its parent asks, is the edit's fault.
		findings = common(findings, a.onlyValidations(updated, asOwn(edit.Parent, edit.Old)))
	}
	for i := range findings {
		findings[i].Message += fmt.Sprintf(" (for %s %q, if each such child were like this one)", updated.Kind.DisplayName(), updated.Meta.Name)
	}
	return findings
}

func (a Admitter) onlyValidations(updated, old *workload.Workload) []validation.Finding {
	a.Rules = nil
	return a.judge(validation.Input{Workload: updated, Old: old, Accepted: true}, false)
}

func common(findings, others []validation.Finding) []validation.Finding {
	return slices.DeleteFunc(findings, func(f validation.Finding) bool {
		return !slices.ContainsFunc(others, func(other validation.Finding) bool { return other.Rule == f.Rule && other.Field == f.Field })
	})
}

// asOwn returns a workload with a child's templates, growth and deadline in place of its own.
func asOwn(parent *workload.Workload, child *workload.ChildObject) *workload.Workload {
	document := jsondoc.New(parent.JSON())
	for _, part := range child.Parts {
		if role := parent.PlaceOf(child, part).Role; role != nil {
			document.Set(role.TemplatePath.Steps(), jsondoc.Marshal(part.Template))
			if role.Job != nil && len(child.Deadline) > 0 {
				document.Set(role.Job.Path.Child("activeDeadlineSeconds").Steps(), jsondoc.Marshal(child.Deadline[0].Value))
			}
		}
	}
	edited, err := parent.Reread(document.Bytes())
	if err != nil {
		return parent // The templates were decoded from the same types, so this does not happen.
	}
	edited = defaulting.WithMountedVolumes(edited) // That may decode anew, so the counts come after it.
	edited.GrowTo(child)
	return edited
}
