package defaulting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// planner makes the additions to one workload.
type planner struct {
	w        *workload.Workload
	intent   intent.Intent
	defaults *v1alpha1.Defaults
	served   bool
	confined bool
	written  *authorship
	// leavesQueue is as in Request.
	leavesQueue bool
	// version is the plan format that the workload was born with. It stays, since a pod from a plan made
	// anew must still meet the pods that run.
	version int

	document  *jsondoc.Document
	additions []plan.Addition
	skipped   field.ErrorList
	// spelledOut names the roles whose templates are the controller's own.
	spelledOut []string
	// reshaped says that an addition has changed something that later steps read from the model.
	reshaped bool
}

// planWorkload plans the requested workload as it would be without some earlier additions. It edits the workload's document.
func planWorkload(request Request, document *jsondoc.Document, without []plan.Addition, defaults *v1alpha1.Defaults) *planner {
	w := request.Workload
	p := &planner{w: w, defaults: defaults, served: request.Served, written: newAuthorship(w), document: document}
	p.version, p.confined = cmp.Or(request.version, plan.Version), request.Confined
	if p.leavesQueue = request.LeavesQueue; request.Parent != nil {
		p.w = request.Parent.Through(w)
	}
	for _, a := range without {
		remove(p.document, a)
		p.reshaped = p.reshaped || !isOwn(a.Path)
	}
	p.refresh()
	p.intent, _ = intent.Parse(p.w)
	// A PodGroup of the scheduler's making would wait for the pods that are held back.
	p.intent.LeaderReady = p.intent.LeaderReady && !gang.AnyLeftToScheduler(gang.Plan(p.w, p.intent, defaults), p.w)

	p.spellOutTemplates(without)
	p.markWorkload()
	p.addOwner(request.Owner)
	p.expressIntent()
	p.fillJob()
	p.endAtDeadline(request.DeadlineLimit)
	p.fillQueue()
	p.fillOwnGang()
	p.skipUnwritten()
	for _, role := range p.roles() {
		p.fillTemplate(role)
	}
	p.refresh()
	p.indexJobs()
	p.refresh()
	p.w = withMountedVolumes(p.w, p.policyVolumes)
	p.writePlans()
	return p
}

// refresh brings the model up to date with the document.
func (p *planner) refresh() {
	if !p.reshaped {
		return
	}
	p.reshaped = false
	// Additions have the types of their fields, and removing one cannot spoil another, so this decodes.
	if w, err := p.w.Reread(p.document.Bytes()); err == nil {
		p.w = w
	}
}

// roles returns the roles with a template that the controller makes pods from.
func (p *planner) roles() []*workload.Role {
	var roles []*workload.Role
	for _, group := range p.w.Groups {
		roles = append(roles, group.Roles...)
	}
	return slices.DeleteFunc(roles, func(role *workload.Role) bool { return role.Unwritten })
}

// skipUnwritten notes the roles that get none of a policy's defaults, for want of a template.
func (p *planner) skipUnwritten() {
	for _, role := range p.w.Roles {
		if role.Unwritten && role.Total() > 0 && (!reflect.ValueOf(p.defaults.Pod).IsZero() || !reflect.ValueOf(p.defaults.Container).IsZero()) {
			p.skip(role.TemplatePath, "default for these pods", "there is no template to put it in; write one")
		}
	}
}

// change is a value for one place.
type change struct {
	path  *workload.Path
	value json.RawMessage
	// serverDefault is what the API server puts there before admission, if anything.
	serverDefault json.RawMessage
	// setting is the policy field that asks for the change, if any.
	setting string
	// element appends the value to the list at path.
	element bool
	// reshapes says that later steps read the place from the model.
	reshapes bool
}

// fill makes a change unless the user set that place, and says whether the place now holds the value.
func (p *planner) fill(c change) bool {
	steps := c.path.Steps()
	if !c.element && p.document.Has(steps) {
		if p.document.Holds(steps, c.value) {
			return true
		}
		if !p.hidden(steps, c.serverDefault) {
			return false
		}
	}
	return p.add(steps, c)
}

// hidden says whether the value at a path may be nothing but the API server's default.
func (p *planner) hidden(steps []string, serverDefault json.RawMessage) bool {
	return p.served && p.document.Holds(steps, serverDefault) && !p.written.wrote(steps)
}

// add makes a change, whatever the place holds.
func (p *planner) add(steps []string, c change) bool {
	a := plan.Addition{Path: steps, Value: c.value, Element: c.element, ServerDefault: c.serverDefault, Field: c.path.String(), Setting: c.setting}
	if !write(p.document, a) {
		return false
	}
	p.additions = append(p.additions, a)
	p.reshaped = p.reshaped || c.reshapes
	return true
}

// hasOwnList says whether a template has a list at a path, which then stays as the user wrote it: Argo CD
// would find one more entry out of sync for good. The first plan format appended to it.
func (p *planner) hasOwnList(path *workload.Path) bool {
	steps := path.Steps()
	// Only a custom resource stores an empty list.
	return p.version > 1 && p.document.Has(steps) && (!p.w.Kind.Builtin || !p.document.IsEmpty(steps))
}

// skip notes a policy default that does not suit the workload.
func (p *planner) skip(path *workload.Path, setting, reason string) {
	p.skipped = append(p.skipped, field.Forbidden(path.Field(), fmt.Sprintf("the policy's %s is skipped: %s", setting, reason)))
}

// serverDefault returns a pod default that the API server fills in before admission, or nil for a
// custom resource, which gets none.
func (p *planner) serverDefault(value string) json.RawMessage {
	if !p.w.Kind.Builtin {
		return nil
	}
	return jsondoc.Marshal(value)
}
