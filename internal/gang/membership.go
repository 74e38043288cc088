package gang

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// OptOut is what a user writes to have no gang.
const OptOut = api.AnnotationGang + `: "false"`

// Asked says whether the user has asked for a gang, which is otherwise Muster's own idea.
func Asked(w *workload.Workload, in intent.Intent) bool {
	return ptr.Deref(in.Gang, in.MinAvailable > 0 || statesMinimum(w))
}

// Wanted says whether any of a workload's pods are to start together, whether or not a back end is set.
func Wanted(w *workload.Workload, in intent.Intent) bool {
	return slices.ContainsFunc(w.Groups, func(group *workload.Group) bool { return WantedOf(w, group, in) })
}

// WantedOf is Wanted for the pods of one group.
func WantedOf(w *workload.Workload, group *workload.Group, in intent.Intent) bool {
	switch {
	case group.InOrder, group.Auxiliary:
		return false
	case in.Gang != nil:
		return *in.Gang
	case group.GangOnRequest:
		return Asked(w, in)
	case group.MayBeShards:
		return Asked(w, in) || tpu.MultiHost(group)
	}
	return !Shards(w, group, in)
}

// QueueProvider returns who holds a workload's queue.
func QueueProvider(defaults *v1alpha1.Defaults) v1alpha1.QueueProvider {
	if backend := BackendNamed(defaults.Gang.Backend); backend != nil && backend.Queues() != nil {
		return cmp.Or(defaults.Queue.Provider, v1alpha1.QueueProviderScheduler)
	}
	return cmp.Or(defaults.Queue.Provider, v1alpha1.QueueProviderKueue)
}

// Plan returns the settings that all of a workload's gangs share, or nil if it gets none.
func Plan(w *workload.Workload, in intent.Intent, defaults *v1alpha1.Defaults) *plan.Gang {
	backend := BackendNamed(defaults.Gang.Backend)
	if backend == nil {
		return nil
	}
	gang := &plan.Gang{
		Backend:        backend.Name(),
		Scheduler:      cmp.Or(defaults.Gang.SchedulerName, backend.SchedulerName()),
		MinAvailable:   in.MinAvailable,
		TimeoutSeconds: ptr.Deref(defaults.Gang.TimeoutSeconds, 0),
		NoResources:    !ptr.Deref(defaults.Gang.MinResources, true),
		Budget:         ptr.Deref(defaults.Gang.DisruptionBudget, false),
	}
	if queues := backend.Queues(); queues != nil {
		gang.Queue = queues.NamedBy(w).Name
		if QueueProvider(defaults) == v1alpha1.QueueProviderScheduler {
			gang.Queue = cmp.Or(in.Queue, gang.Queue, defaults.Queue.Name)
		}
	}
	if own := ownMinimum(backend, w); own > 0 && ptr.Deref(in.Gang, true) {
		gang.MinAvailable = cmp.Or(in.MinAvailable, own)
		return gang
	}
	if Wanted(w, in) {
		return gang
	}
	return onlyQueued(*gang, in)
}

// ownMinimum returns the minimum that a workload states in a scheduler's own words, or zero.
func ownMinimum(backend Backend, w *workload.Workload) int32 {
	if len(w.Roles) == 0 {
		return 0
	}
	return backend.Asked(w, w.Roles[0]).Minimum
}

// onlyQueued returns the settings for pods that are no gang, or nil if they have no queue. Only a PodGroup
// can be queued, and with a minimum of one its pods do not wait for each other.
func onlyQueued(gang plan.Gang, in intent.Intent) *plan.Gang {
	if gang.Queue == "" || in.Gang != nil {
		return nil
	}
	gang.MinAvailable, gang.Budget = 1, false
	return &gang
}

// PlanRole returns a role's part in the workload's gangs, or nil for a role that is in none.
// Gated says that Muster holds the group's other pods until the leader is Ready.
func PlanRole(shared *plan.Gang, w *workload.Workload, in intent.Intent, role *workload.Role, gated bool) *plan.Gang {
	if !free(shared, role) || LeftToScheduler(shared, w, role) {
		return nil
	}
	gang := *shared
	gang.Stage = role.Group.Stage
	gang.LeaderFirst = role.Group.LeaderFirst || gated
	gang.Uncounted = role.Late || slices.ContainsFunc(role.Template.Spec.SchedulingGates, mayWaitForPeers)
	if BackendNamed(shared.Backend).Traits().PriorityOfPods && mixesPriorities(w, role) {
		gang.Part = "priority:" + role.Template.Spec.PriorityClassName
	}
	if role.Group.Auxiliary {
		return onlyQueued(gang, intent.Intent{})
	}
	if Shards(w, role.Group, in) {
		gang.Stage += "+shards" // Apart from the gang that starts beside them.
		return onlyQueued(gang, in)
	}
	return &gang
}

// free says whether there is a gang that a role could join.
func free(shared *plan.Gang, role *workload.Role) bool {
	return shared != nil && !role.Group.OwnGang && !role.Unwritten && !Claimed(&role.Template.ObjectMeta, &role.Template.Spec)
}

// LeftToScheduler says whether a role's pods go to the back end's scheduler, which makes their PodGroup itself.
func LeftToScheduler(shared *plan.Gang, w *workload.Workload, role *workload.Role) bool {
	return free(shared, role) && BackendNamed(shared.Backend).Asked(w, role).OwnGroup
}

// AnyLeftToScheduler says whether that holds for any role. Shared may be nil.
func AnyLeftToScheduler(shared *plan.Gang, w *workload.Workload) bool {
	return slices.ContainsFunc(w.Roles, func(role *workload.Role) bool { return LeftToScheduler(shared, w, role) })
}

// mixesPriorities says whether a role starts together with one of another priority class.
func mixesPriorities(w *workload.Workload, role *workload.Role) bool {
	return slices.ContainsFunc(w.Roles, func(other *workload.Role) bool {
		return !other.Ignored && other.Group.Stage == role.Group.Stage && other.Template.Spec.PriorityClassName != role.Template.Spec.PriorityClassName
	})
}

// mayWaitForPeers says whether a gate may stay until other pods run. Kueue lifts its own without regard to them.
func mayWaitForPeers(gate corev1.PodSchedulingGate) bool {
	return !strings.HasPrefix(gate.Name, kueue.Prefix)
}

// Claimed says whether a pod or a template is already in a gang, or bypasses scheduling.
func Claimed(meta *metav1.ObjectMeta, spec *corev1.PodSpec) bool {
	backend, _ := Of(meta, spec)
	return spec.NodeName != "" || spec.SchedulingGroup != nil || backend != nil
}

// Of returns the gang that a pod or a template names, and its back end, or nil.
func Of(meta *metav1.ObjectMeta, spec *corev1.PodSpec) (Backend, string) {
	for _, backend := range backends {
		if name := backend.GangOf(meta, spec); name != "" {
			return backend, name
		}
	}
	return nil, ""
}

// Held says whether a pod cannot be scheduled before its leader, and so is in a second gang.
func Held(p *plan.Plan, m workload.Member) bool {
	return (p.Gang.LeaderFirst || m.LeaderFirst) && p.Rank(m) > 0
}

// Name returns the name of the gang that a pod joins.
func Name(p *plan.Plan, m workload.Member) string {
	readable := m.GangScope
	if Held(p, m) {
		readable += "-followers"
	}
	return names.Unique(readable, p.Kind, m.GangScope, m.Attempt, p.Gang.Stage+p.Gang.Part)
}
