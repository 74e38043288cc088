package defaulting

import (
	"slices"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// spellOutTemplates writes the templates that a controller would supply by itself, since defaults and a plan need
// a place to go. Earlier holds the additions that were taken out: what they leave of such a template is not the user's.
func (p *planner) spellOutTemplates(earlier []plan.Addition) {
	for _, role := range p.roles() {
		if role.Implied == nil || p.document.Has(role.TemplatePath.Steps()) && !spellsOut(earlier, role) {
			continue
		}
		spec := role.TemplatePath.Child("spec")
		p.fill(change{path: spec.Child("containers"), value: jsondoc.Marshal(role.Implied.Spec.Containers), reshapes: true})
		p.fill(change{path: spec.Child("restartPolicy"), value: jsondoc.Marshal(role.Implied.Spec.RestartPolicy)})
		p.spelledOut = append(p.spelledOut, role.Name)
	}
	p.refresh()
}

func spellsOut(additions []plan.Addition, role *workload.Role) bool {
	containers := role.TemplatePath.Child("spec", "containers").Steps()
	return slices.ContainsFunc(additions, func(a plan.Addition) bool { return slices.Equal(a.Path, containers) })
}

// removeImpliedTemplates takes away what is left of one that an update has no more use for.
func removeImpliedTemplates(document *jsondoc.Document, old *workload.Workload, before, after []plan.Addition) {
	for _, role := range old.Roles {
		if role.Implied != nil && spellsOut(before, role) && !spellsOut(after, role) {
			document.Remove(role.TemplatePath.Steps())
		}
	}
}
