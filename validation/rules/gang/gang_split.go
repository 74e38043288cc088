package gang

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var gangSplitRule = validation.Rule{
	ID: "gang-split", Severity: validation.Warning, Check: checkGangSplit,
	Summary: "Some pods cannot exist until others run, so the workload is not scheduled all at once.",
	Remedy:  "Accept that the first pods may hold nodes while the rest wait, or remove the start order.",
}

func checkGangSplit(s *validation.Subject) (errs field.ErrorList) {
	for _, g := range s.Gangs() {
		for _, set := range g.PodSets {
			if g.Enough == 1 || set.Pods() == 0 || s.PlannedGang(set.Role) == nil {
				continue
			}
			if path, why := splitCause(s, set.Role); why != "" {
				errs = append(errs, field.Forbidden(path.Field(), "not all-or-nothing: "+why))
			}
		}
	}
	return errs
}

func splitCause(s *validation.Subject, role *workload.Role) (*workload.Path, string) {
	group := role.Group
	switch {
	case s.PlannedGang(role).LeaderFirst && role == group.Leader() && group.Size() > 1:
		return role.Path, "the leader is placed first, and holds its node while the rest wait for room"
	case s.PlannedGang(role).Part != "" && role.Template.Spec.PriorityClassName != "":
		return role.TemplatePath.Child("spec", "priorityClassName"), "the scheduler takes no gang of several priorities, so each class is one of its own"
	case role.Late:
		return role.Path, "this pod is created after the others run, and may then find no room"
	case len(role.Template.Spec.SchedulingGates) > 0:
		return role.TemplatePath.Child("spec", "schedulingGates"), "the gang does not count gated pods"
	case slices.ContainsFunc(group.After, func(d workload.Dependency) bool { return !d.Complete }):
		return role.Path, "these pods are a gang of their own, which waits for room while earlier ones run"
	case role.InWaves() && role.Pods > 1:
		return role.Job.Path.Child("completions"), "only the first pods start together; later ones start as others succeed"
	}
	return nil, ""
}
