package spec

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

var blockedStageRule = validation.Rule{
	ID: "blocked-stage", Severity: validation.Error, Check: checkBlockedStage,
	Summary: "A stage waits for itself or for one that never completes, or the workload succeeds before it may start.",
	Remedy:  "Wait only for earlier stages that run, and make the last stage the target of success.",
}

func checkBlockedStage(s *validation.Subject) (errs field.ErrorList) {
	// finished holds, for each role, those that have succeeded by the time it starts.
	finished := map[string]sets.Set[string]{}
	for _, group := range s.Groups {
		if len(group.After) == 0 || group.Count == 0 {
			continue
		}
		role := group.Roles[0]
		finished[role.Name] = sets.New[string]()
		for _, dependency := range group.After {
			if reason := neverMet(s, role, dependency); reason != "" {
				errs = append(errs, field.Forbidden(role.Path.Child("dependsOn").Field(), reason))
			}
			maps.Copy(finished[role.Name], finished[dependency.Role])
			if dependency.Complete && dependency.Role != role.Name {
				finished[role.Name].Insert(dependency.Role)
			}
		}
		if finish := s.Demands().Finish; finish != nil && endsWith(s, finish, finished[role.Name]) {
			return append(errs, field.Forbidden(finish.Path,
				"the workload succeeds before "+validation.Excerpt(role.Name)+" may start, so that never runs; make it the target"))
		}
	}
	return errs
}

func neverMet(s *validation.Subject, role *workload.Role, dependency workload.Dependency) string {
	if dependency.Role == role.Name {
		if originalOf(s, role) != nil {
			return "" // It means its namesake.
		}
		return "it waits for itself, and so never starts; name an earlier one"
	}
	other := s.Role(dependency.Role)
	if other == nil || !dependency.Complete || other.Idle() || other.Job == nil || other.Pods > 0 {
		return ""
	}
	if completions := other.Job.Completions; completions != nil && *completions <= 0 {
		return "" // With nothing to do, it completes at once.
	}
	return "it waits for " + validation.Excerpt(other.Name) + " to complete, which has parallelism 0 and never does; raise that"
}

// endsWith says whether the workload is over once the given roles have succeeded.
func endsWith(s *validation.Subject, finish *constraint.Finish, succeeded sets.Set[string]) bool {
	met, unmet := false, false
	for _, role := range s.Roles {
		if role.Group.Count > 0 && (len(finish.Roles) == 0 || slices.Contains(finish.Roles, role.Name)) {
			met, unmet = met || succeeded.Has(role.Name), unmet || !succeeded.Has(role.Name)
		}
	}
	return met && (finish.Any || !unmet)
}
