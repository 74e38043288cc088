package validation

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// Subject is a workload under validation, with what several rules need worked out once.
type Subject struct {
	*predict.Workload
	// Old is nil on create.
	Old *Subject
	// Scaled says that the update came through /scale, so no plan was refreshed.
	Scaled bool
	// Governed says that a policy applies to the workload.
	Governed bool
	Owner    OwnerState
	Rules    RuleSet
	// OwnersQueue is as in facts.Given.
	OwnersQueue string
	// Cluster is nil offline.
	Cluster facts.Cluster
	// NamespaceLabels is nil where they are not known.
	NamespaceLabels map[string]string
	// Demands returns what the workload's kind demands of it.
	Demands func() *constraint.Set
	// Fit returns how the pods would fare on the cluster, as far as that is known.
	Fit func() *fit.Result
	// Launches returns where its pods start torchrun, mpirun or their like.
	Launches func() []*runs.Launch

	given   facts.Given
	objects facts.Objects
	// currentLimitRanges reads them at most once.
	currentLimitRanges func() (ranges []*corev1.LimitRange, known bool)
	// Several rules divide the findings in podVerdicts and childErrors among themselves.
	podVerdicts map[*workload.Role]podVerdict
	childErrors []field.ErrorList
	// looks counts the searches of the object's JSON.
	looks int
}

func (rules RuleSet) newSubject(w *workload.Workload, in Input) *Subject {
	s := &Subject{Workload: predict.In(w, in.Cluster, in.Given), Scaled: in.Scaled, Owner: in.Owner, Rules: rules, Cluster: in.Cluster, given: in.Given}
	s.NamespaceLabels, s.Governed, s.OwnersQueue = in.NamespaceLabels, in.Policies.Governs(), in.Given.OwnersQueue
	s.Demands = sync.OnceValue(func() *constraint.Set { return s.Constraints(in.Accepted) })
	s.Launches = sync.OnceValue(func() []*runs.Launch { return runs.Of(s.Workload) })
	s.Fit = sync.OnceValue(func() *fit.Result { return fit.Of(s.Workload, s.Cluster) })
	s.podVerdicts = map[*workload.Role]podVerdict{}
	s.currentLimitRanges = sync.OnceValues(s.readLimitRanges)
	return s
}

// Model returns the workload without what is predicted of it.
func (s *Subject) Model() *workload.Workload {
	return s.Workload.Workload
}

// EachJudgedTemplate is EachTemplate with those too that nothing is made from, where the kind's webhook validates them.
func EachJudgedTemplate(check func(*Subject, *workload.Role) field.ErrorList) func(*Subject) field.ErrorList {
	return func(s *Subject) (errs field.ErrorList) {
		for _, role := range s.Roles {
			if !role.Idle() || s.Kind.JudgesTemplates {
				errs = append(errs, check(s, role)...)
			}
		}
		return errs
	}
}

// EachTemplate runs a check on every template that something is made from.
func EachTemplate(check func(*Subject, *workload.Role) field.ErrorList) func(*Subject) field.ErrorList {
	return func(s *Subject) (errs field.ErrorList) {
		for _, role := range s.Roles {
			if !role.Idle() {
				errs = append(errs, check(s, role)...)
			}
		}
		return errs
	}
}
