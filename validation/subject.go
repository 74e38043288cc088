package validation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/facts/view"
	"github.com/muster-dev/muster/internal/intent"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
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
	// record is nil for a workload that Muster did not plan.
	record *plan.Record
	// defaults are those that the workload was created with. They are empty without a record.
	defaults *v1alpha1.Defaults
	owner    OwnerState
	// rules is here because a rule that named allRules would be part of its own initialization.
	rules ruleList
	// cluster is nil offline.
	cluster view.Cluster

	plans map[*workload.Role]*plan.Plan
	pods  map[*workload.Role]*corev1.Pod
	// outlook and verdicts are filled on first use.
	outlook  *outlook
	verdicts verdicts
}

func newSubject(w *workload.Workload, in Input) *subject {
	s := &subject{
		Workload: w, scaled: in.Scaled, owner: in.Owner, rules: allRules(), cluster: in.Cluster, defaults: &v1alpha1.Defaults{},
		plans: map[*workload.Role]*plan.Plan{}, pods: map[*workload.Role]*corev1.Pod{},
	}
	// A new object has a UID and no version only on its way into storage. With both it is an export, which
	// may have been edited since.
	s.accepted = w.Meta.UID != "" && (in.Old != nil || w.Meta.ResourceVersion == "")
	s.intent, s.intentErrors = intent.Parse(w)
	if record, err := plan.ReadRecord(w.Meta.Annotations); err == nil {
		s.record, s.defaults = record, &record.Defaults
	}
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
