package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// verdicts holds work that several rules divide among themselves.
type verdicts struct {
	constraints *constraint.Set
	pods        map[*workload.Role]podVerdict
	children    []field.ErrorList
	// looks counts the searches of the object's JSON.
	looks int
}

// constraints returns what the workload's kind demands of it.
func (s *subject) constraints() *constraint.Set {
	if s.verdicts.constraints == nil {
		s.verdicts.constraints = s.Constraints(s.accepted)
	}
	return s.verdicts.constraints
}

// podErrors returns why the API server would refuse the role's pods, as far as the template is to blame.
func (s *subject) podErrors(role *workload.Role) field.ErrorList {
	return s.podVerdict(role).errors
}

func (s *subject) podVerdict(role *workload.Role) podVerdict {
	verdict, known := s.verdicts.pods[role]
	if !known {
		if s.verdicts.pods == nil {
			s.verdicts.pods = map[*workload.Role]podVerdict{}
		}
		verdict = judgePod(s, role)
		s.verdicts.pods[role] = verdict
	}
	return verdict
}

// childErrors returns why the API server would refuse the children that are idle, or those that are not.
func (s *subject) childErrors(idle bool) (errs field.ErrorList) {
	children := s.constraints().Children
	if s.verdicts.children == nil {
		s.verdicts.children = make([]field.ErrorList, len(children))
		for i, child := range children {
			s.verdicts.children[i] = judgeChild(s, child)
		}
	}
	for i, child := range children {
		if child.Idle == idle {
			errs = append(errs, s.verdicts.children[i]...)
		}
	}
	return firstPerField(errs)
}

// templateCheck judges one role's template.
type templateCheck func(*subject, *workload.Role) field.ErrorList

// eachTemplate runs a check on every template that something is made from.
func eachTemplate(check templateCheck) func(*subject) field.ErrorList {
	return func(s *subject) (errs field.ErrorList) {
		for _, role := range s.Roles {
			if !role.Idle() {
				errs = append(errs, check(s, role)...)
			}
		}
		return errs
	}
}

// selected returns the errors that pass a test, and leaves the list as it is.
func selected(errs field.ErrorList, keep func(*field.Error) bool) (kept field.ErrorList) {
	for _, err := range errs {
		if keep(err) {
			kept = append(kept, err)
		}
	}
	return kept
}

func firstPerField(errs field.ErrorList) field.ErrorList {
	seen := sets.New[string]()
	return selected(errs, func(err *field.Error) bool {
		defer seen.Insert(err.Field)
		return !seen.Has(err.Field)
	})
}

func hasField(errs field.ErrorList, path *field.Path) bool {
	parent := path.String()
	return slices.ContainsFunc(errs, func(err *field.Error) bool { return apiserver.Under(err.Field, parent) })
}

// notAmong returns the errors about fields that none of the others is about.
func notAmong(others, errs field.ErrorList) field.ErrorList {
	taken := sets.New[string]()
	for _, other := range others {
		taken.Insert(other.Field)
	}
	return selected(errs, func(err *field.Error) bool { return !taken.Has(err.Field) })
}
