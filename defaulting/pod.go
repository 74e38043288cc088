package defaulting

import (
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// PodResult is what pod admission did.
type PodResult struct {
	Patch     []jsondoc.Operation
	Additions []plan.Addition
	Contested []Contested
	// HostListTooLong says that the TPU variables are left out, since no process could start with them.
	HostListTooLong bool
}

// Pod carries out the plan in a pod's annotations, in place. It needs nothing but the pod, whose
// namespace must be set. A pod without a plan is left alone. So is one whose plan cannot be used,
// and the error then says why.
func Pod(pod *corev1.Pod, kinds *workload.Registry) (PodResult, error) {
	p, err := plan.Read(pod.Annotations)
	if errors.Is(err, plan.ErrMissing) {
		return PodResult{}, nil
	} else if err != nil {
		return PodResult{}, err
	}
	editor := podEditor{
		pod: pod, spec: place{"/spec", "spec"},
		labels: place{"/metadata/labels", "metadata.labels"}, annotations: place{"/metadata/annotations", "metadata.annotations"},
	}
	return editor.carryOut(p, kinds)
}

// PodWithoutPatch is Pod for a caller that has read the plan, and wants no list of the changes.
func PodWithoutPatch(pod *corev1.Pod, p *plan.Plan, kinds *workload.Registry) (PodResult, error) {
	return podEditor{pod: pod}.carryOut(p, kinds)
}

func (e podEditor) carryOut(p *plan.Plan, kinds *workload.Registry) (PodResult, error) {
	kind, member, err := p.Locate(kinds, e.pod)
	if err != nil {
		return PodResult{}, err
	}
	e.heedEnvFrom = p.HeedEnvFrom
	a := podAdmission{podEditor: e, plan: p, kind: kind, member: member, rank: p.Rank(member), group: p.Group(e.pod.Namespace, member)}
	a.addLabels()
	joined := a.joinGang()
	a.addGate()
	a.addPlacement()
	a.holdForDomain(joined)
	a.addDefaults(&p.Pod)
	if joined {
		a.addTokenRequest()
	}
	a.addHostname()
	a.addTPU()
	a.addRendezvous()
	return a.result, nil
}

// podAdmission applies a plan to one pod.
type podAdmission struct {
	podEditor
	plan   *plan.Plan
	kind   *workload.Kind
	member workload.Member
	rank   int64
	group  string
	// attracted says that the pod has Muster's affinity for its peers.
	attracted bool
}

func (a *podAdmission) addLabels() {
	a.setLabel(api.LabelKind, names.LabelValue(a.plan.Kind))
	a.setLabel(api.LabelWorkload, names.LabelValue(a.member.Workload))
	a.setLabel(api.LabelRole, names.LabelValue(a.member.Role))
	a.setLabel(api.LabelGroup, a.group)
	if a.rank != workload.NoIndex {
		a.setLabel(api.LabelRank, itoa(a.rank))
	}
}

func (a *podAdmission) addGate() {
	gate, spec := corev1.PodSchedulingGate{Name: api.GateLeaderReady}, &a.pod.Spec
	// The API server refuses a gate on a pod that has its node already. The Job controller's gang would wait for the pod.
	if a.plan.Gate && a.rank > 0 && spec.NodeName == "" && !gang.GroupedByController(a.pod) && !slices.Contains(spec.SchedulingGates, gate) {
		push(&a.podEditor, a.spec.child("schedulingGates"), &spec.SchedulingGates, gate, "")
	}
}

func itoa(n int64) string {
	return strconv.FormatInt(n, 10)
}
