package validation

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// subject is a workload under validation, with what several rules need worked out once.
type subject struct {
	*workload.Workload
	// old is nil on create.
	old *subject
	// scaled says that the update came through /scale, so no plan was refreshed.
	scaled bool
	// accepted says that an API server has just held the object to its own schema.
	accepted     bool
	intent       intent.Intent
	intentErrors field.ErrorList
	// record returns nil for a workload that Muster did not plan. Few requests need to read it.
	record func() *plan.Record
	owner  OwnerState
	// rules is here because a rule that named allRules would be part of its own initialization.
	rules ruleList
	// cluster is nil offline.
	cluster facts.Cluster
	given   facts.Given
	// currentLimitRanges reads them at most once.
	currentLimitRanges func() (ranges []*corev1.LimitRange, known bool)

	plans map[*workload.Role]*plan.Plan
	pods  map[*workload.Role]*corev1.Pod
	// outlook and verdicts are filled on first use.
	outlook  *outlook
	verdicts verdicts
}

func newSubject(w *workload.Workload, in Input) *subject {
	w = defaulting.WithMountedVolumes(w)
	s := &subject{
		Workload: w, scaled: in.Scaled, owner: in.Owner, rules: allRules(), cluster: in.Cluster, given: in.Given,
		plans: map[*workload.Role]*plan.Plan{}, pods: map[*workload.Role]*corev1.Pod{},
	}
	// A new object has a UID and no version only on its way into storage. With both it is an export, which
	// may have been edited since.
	s.accepted = w.Meta.UID != "" && (in.Old != nil || w.Meta.ResourceVersion == "")
	s.intent, s.intentErrors = intent.Parse(w)
	s.currentLimitRanges = sync.OnceValues(s.readLimitRanges)
	s.record = sync.OnceValue(func() *plan.Record {
		record, _ := plan.ReadRecord(w.Meta.Annotations)
		return record
	})
	return s
}

// plan returns the plan in a role's template, or nil.
func (s *subject) plan(role *workload.Role) *plan.Plan {
	p, known := s.plans[role]
	if !known {
		p, _ = plan.Read(role.Template.Annotations)
		s.plans[role] = p
	}
	return p
}

// pod returns the role's pod with the longest names, as its controller would create it. Rules share
// it, and must not change it.
func (s *subject) pod(role *workload.Role) *corev1.Pod {
	if s.pods[role] == nil {
		s.pods[role] = s.Pod(role.Last())
	}
	return s.pods[role]
}

// admittedPod returns a copy of that pod with all that pod admission adds.
func (s *subject) admittedPod(role *workload.Role) *corev1.Pod {
	pod := s.pod(role).DeepCopy()
	_, _ = defaulting.Pod(pod) // A pod whose plan cannot be used is left as it is.
	return pod
}
