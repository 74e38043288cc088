package gang

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var resizeRule = validation.Rule{
	ID: "resize", Severity: validation.Error, Check: checkResize, JudgesUpdates: true,
	Summary: "A running workload is resized, and its pods' TPU or framework variables hold the old size.",
	Remedy:  "Suspend the workload, change its spec, and resume it.",
}

func checkResize(s *validation.Subject) field.ErrorList {
	if s.Old == nil || followsResize(s) {
		return nil
	}
	for _, before := range s.Old.Roles {
		p, after := s.Old.Plan(before), s.Role(before.Name)
		if p == nil || !p.DependsOnCounts() || after == nil || pausesOrResumes(s, p, before, after) {
			continue
		}
		if path := resizedCount(before, after, p.Framework != nil); path != nil {
			remedy := "suspend the workload, and change this in its spec"
			if before.Group.Size() == 0 {
				remedy = "go back to the size from before the pause"
			} else if s.Old.Status.Suspended && !s.Scaled {
				remedy = "before Kubernetes 1.36 they stay fixed once it has started, so create the workload again"
			}
			return field.ErrorList{field.Forbidden(path.Field(), "the pods' TPU or framework variables hold the present size; "+remedy)}
		}
	}
	return nil
}

// followsResize says whether the plan is refreshed, and no pod with the old one will meet a pod with the new.
func followsResize(s *validation.Subject) bool {
	switch {
	case s.Old.Status.Finished():
		return true
	case s.Scaled:
		return false
	case s.Kind.Edits == workload.EditsMixed:
		return s.Old.Status.Suspended || s.Status.Suspended
	}
	return s.Old.TemplatesOpen()
}

// pausesOrResumes says whether a group loses all of its pods, or gets them back under a plan that fits them.
func pausesOrResumes(s *validation.Subject, p *plan.Plan, before, after *workload.Role) bool {
	if before.Group.Size() > 0 {
		return after.Group.Size() == 0
	}
	refreshed := !s.Scaled && s.Kind.Edits != workload.EditsRefused
	return refreshed || holdsCountsOf(p, s.Model(), after.Group)
}

// holdsCountsOf says whether a plan was made for the counts that a group has now.
func holdsCountsOf(p *plan.Plan, w *workload.Workload, group *workload.Group) bool {
	if p.Framework != nil && p.Framework.GroupSize > 0 && p.Framework.GroupSize != group.Size() {
		return false
	}
	return p.TPU == nil || !slices.ContainsFunc(p.TPU.Workers, func(workers plan.TPUWorkers) bool {
		role := w.Role(workers.Role)
		return role == nil || role.Pods != workers.Pods
	})
}

// resizedCount returns a count that has changed for a role or, if all of them matter, for any in its group.
func resizedCount(before, after *workload.Role, wholeGroup bool) *workload.Path {
	if before.Pods != after.Pods {
		return after.CountPath
	}
	if !wholeGroup || before.Group.Size() == after.Group.Size() {
		return nil
	}
	for i, role := range after.Group.Roles {
		if i >= len(before.Group.Roles) || before.Group.Roles[i].Pods != role.Pods {
			return role.CountPath
		}
	}
	return after.CountPath
}
