package reconciler

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/lru"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload"
)

// pod is what the reconciler keeps of a pod. Until its owner chain is checked, all of it is only a claim.
type pod struct {
	entry
	podState
	plan   *plan.Plan
	member workload.Member
	// service is the name of the Service that the pod's plan asks for, if any.
	service  string
	priority int32
	// priorityClass is the name of the class that gave that priority.
	priorityClass string
	// anonymous says that the scheduler is not told the pod's role, and grouped that its Job has a gang of its own.
	anonymous, grouped bool
	// requests is set where a group can outlive the template that it was made from.
	requests corev1.ResourceList
	// nodeSelector is set while the pod is gated.
	nodeSelector map[string]string
	health       health
	// seen is when the pod last changed, as far as this process knows.
	seen time.Time
}

// podState holds the changes that are worth a pass.
type podState struct {
	gang              string
	node              string
	succeeded, failed bool
	// gated says that the pod waits for its leader, and held for a domain.
	gated, held bool
	// refused says that the scheduler has tried to place the pod, and could not.
	refused bool
	// bonded says that a waiting pod must share a domain with others, and steered that Muster has nominated its node.
	bonded, steered bool
	// ready is kept for leaders alone.
	ready bool
}

func newPod(kinds *workload.Registry, source *corev1.Pod, now time.Time) *pod {
	p := &pod{entry: newEntry(source), seen: now}
	var err error
	if p.plan, err = sharedPlan(source.Annotations); err != nil {
		return p
	}
	kind, member, err := p.plan.Locate(kinds, source)
	if err != nil {
		return p
	}
	p.key, p.member, p.priority = keyOf(kind, source.Namespace, member), member, ptr.Deref(source.Spec.Priority, 0)
	if member.HeldBy != nil && member.HeldBy != kind {
		p.top = key{kind, source.Namespace, member.Workload}
	}
	p.podState = podState{
		node:      source.Spec.NodeName,
		succeeded: source.Status.Phase == corev1.PodSucceeded,
		failed:    source.Status.Phase == corev1.PodFailed,
		gated:     slices.Contains(source.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: api.GateLeaderReady}),
		held:      slices.Contains(source.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: api.GateDomain}),
		refused:   slices.ContainsFunc(source.Status.Conditions, saysRefused),
		ready:     p.plan.Rank(member) == 0 && slices.ContainsFunc(source.Status.Conditions, saysReady),
	}
	p.health = healthOf(source)
	if nominated := source.Status.NominatedNodeName; p.node == "" {
		p.bonded, p.steered = len(podspec.RequiredAffinity(&source.Spec)) > 0, nominated != "" && nominated == source.Annotations[api.AnnotationNominatedNode]
	}
	if name := source.Labels[api.LabelPodGroup]; p.plan.Gang != nil && name == gang.Name(p.plan, member) {
		p.gang = name
	}
	p.priorityClass, p.anonymous, p.grouped = source.Spec.PriorityClassName, anonymous(p.plan, source), gang.GroupedByController(source)
	if p.plan.Address == plan.AddressService {
		p.service = p.plan.Service(member)
	}
	if member.Size > 0 {
		p.requests = podspec.Requests(&source.Spec)
	}
	if p.gated {
		p.nodeSelector = source.Spec.NodeSelector
	}
	return p
}

func anonymous(p *plan.Plan, pod *corev1.Pod) bool {
	if p.Gang == nil {
		return false
	}
	key := gang.BackendNamed(p.Gang.Backend).Traits().RoleAnnotation
	return key != "" && pod.Annotations[key] != p.Role
}

// recentPlans goes by the text of a plan. Pods come in runs with the same one, so it can be small.
var recentPlans = lru.New(128)

// sharedPlan returns a trimmed plan that other pods have too, and that must not be changed. Copies would be a third of the cache.
func sharedPlan(annotations map[string]string) (*plan.Plan, error) {
	const longestShared = 16 << 10
	text := annotations[api.AnnotationPlan]
	if known, found := recentPlans.Get(text); found {
		return known.(*plan.Plan), nil
	}
	p, err := plan.Read(annotations)
	if err != nil {
		return nil, err
	}
	if p = trimPlan(*p); len(text) <= longestShared {
		recentPlans.Add(text, p)
	}
	return p, nil
}

// trimPlan leaves out the parts that only pod admission reads, which can be large.
func trimPlan(p plan.Plan) *plan.Plan {
	p.TPU, p.Framework, p.Pod = nil, nil, plan.Pod{}
	if p.Gang != nil && gang.BackendNamed(p.Gang.Backend) == nil {
		p.Gang = nil
	}
	return &p
}

func saysReady(condition corev1.PodCondition) bool {
	return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
}

func saysRefused(condition corev1.PodCondition) bool {
	return condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable
}

func (p *pod) finished() bool { return p.succeeded || p.failed }

// live says whether the pod runs, or is going to.
func (p *pod) live() bool { return !p.finished() && !p.terminating() }

// same says whether a pass would make no difference between two versions of a pod.
func (p *pod) same(other *pod) bool {
	return p.UID == other.UID && p.key == other.key && p.controller == other.controller &&
		p.podState == other.podState && p.terminating() == other.terminating()
}
