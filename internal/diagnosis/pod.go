package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
)

// pod is a pod with its place in the workload.
type pod struct {
	*corev1.Pod
	member workload.Member
	role   *workload.Role
	// rank is workload.NoIndex for a pod without an index.
	rank  int64
	state PodState
}

// newPod returns nil for a pod that has no place in the workload.
func newPod(w *workload.Workload, object *corev1.Pod) *pod {
	member, found := w.Kind.Locate(object)
	if !found || member.Workload != w.Meta.Name && (!member.Indirect || !selects(w, object)) {
		return nil
	}
	p := &pod{Pod: object, member: member, role: w.RoleOf(member), rank: workload.NoIndex}
	if p.role == nil {
		return nil
	}
	if member.Index >= p.role.FirstIndex {
		p.rank = p.role.FirstRank + member.Index - p.role.FirstIndex
	}
	p.state = p.decideState()
	return p
}

// selects says whether a workload has a selector of its own, which a pod matches.
func selects(w *workload.Workload, object *corev1.Pod) bool {
	selector, err := metav1.LabelSelectorAsSelector(w.Selector)
	return err == nil && !selector.Empty() && selector.Matches(labels.Set(object.Labels))
}

// comparePods orders by place, and within one place from old to new.
func comparePods(a, b *pod) int {
	return cmp.Or(cmp.Compare(a.member.Replica, b.member.Replica), cmp.Compare(a.rank, b.rank),
		a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
}

func (p *pod) decideState() PodState {
	switch {
	case p.Status.Phase == corev1.PodSucceeded:
		return PodSucceeded
	case p.Status.Phase == corev1.PodFailed && (p.DeletionTimestamp == nil || p.failure() != nil):
		return PodFailed
	case p.DeletionTimestamp != nil:
		return PodTerminating
	case len(p.Spec.SchedulingGates) > 0:
		return PodGated
	case p.Spec.NodeName == "":
		return PodUnscheduled
	case p.condition(corev1.PodReady).Status == corev1.ConditionTrue:
		return PodRunning
	case p.failure() != nil || p.blockedContainer() != nil:
		return PodStuck
	}
	return PodStarting
}

// live says that the pod runs, or still may.
func (p *pod) live() bool {
	return p.state != PodSucceeded && p.state != PodFailed && p.state != PodTerminating
}

// abandoned says that the pod was the last try at an index with a back-off limit of its own.
func (p *pod) abandoned() bool {
	if p.state != PodFailed || p.role.Job == nil || p.role.Job.BackoffLimitPerIndex == nil {
		return false
	}
	earlier, err := strconv.Atoi(p.Annotations[batchv1.JobIndexFailureCountAnnotation])
	return err == nil && earlier >= int(*p.role.Job.BackoffLimitPerIndex)
}

// condition returns the zero condition if the pod has none of that type.
func (p *pod) condition(conditionType corev1.PodConditionType) corev1.PodCondition {
	return ptr.Deref(first(p.Status.Conditions, func(c *corev1.PodCondition) bool { return c.Type == conditionType }), corev1.PodCondition{})
}

func (p *pod) containerStatuses() []corev1.ContainerStatus {
	return slices.Concat(p.Status.InitContainerStatuses, p.Status.ContainerStatuses)
}

// container returns the zero container if the pod has none of that name.
func (p *pod) container(name string) corev1.Container {
	return ptr.Deref(first(slices.Concat(p.Spec.InitContainers, p.Spec.Containers), func(c *corev1.Container) bool { return c.Name == name }), corev1.Container{})
}

// blockedContainer returns the first container that the kubelet tried to start, and could not.
func (p *pod) blockedContainer() *corev1.ContainerStatus {
	return first(p.containerStatuses(), func(c *corev1.ContainerStatus) bool {
		return c.State.Waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing", "CrashLoopBackOff"}, c.State.Waiting.Reason)
	})
}

// beingSetUp says that the pod has a node, on which none of its containers has started.
func (p *pod) beingSetUp() bool {
	return p.state == PodStarting && p.Status.Phase == corev1.PodPending &&
		!slices.ContainsFunc(p.containerStatuses(), func(c corev1.ContainerStatus) bool { return c.State.Waiting == nil })
}

// title names the pod as a person would, at the start of a sentence.
func (s *subject) title(p *pod) string {
	switch {
	case p.rank == workload.NoIndex:
		return "Pod " + p.Name
	case len(s.replicas) > 1:
		return fmt.Sprintf("Rank %d of %s", p.rank, p.member.Group)
	case len(p.role.Group.Roles) > 1:
		return fmt.Sprintf("Rank %d (%s %d)", p.rank, strings.ToLower(p.role.Name), p.member.Index)
	}
	return fmt.Sprintf("Rank %d", p.rank)
}
