package workload

import (
	"iter"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Role is one pod template, and the pods that are made from it.
type Role struct {
	// Name is the role's name as the user wrote it.
	Name         string
	Template     *corev1.PodTemplateSpec
	Path         *Path
	TemplatePath *Path
	// CountPath is the field that sets Pods.
	CountPath *Path
	Group     *Group
	// Pods is how many of the role's pods exist at once in one group.
	Pods int64
	// Indexes is how many indexes the role goes through in one group. It is above Pods where later
	// pods replace those that succeed, and zero where pods have no index.
	Indexes int64
	// FirstIndex is the index that the controller gives the role's first pod.
	FirstIndex int64
	// FirstRank is the rank of that pod in its group.
	FirstRank int64
	// Late says that the pods are created only once the rest of their group is Ready.
	Late bool
	// After names the roles that such pods wait for, where those are not all the others.
	After []string
	// WaitsForPeers says that the pods do not become Ready before the rest of their group.
	WaitsForPeers bool
	// NeverExits says that the pods serve the others, and run until they are deleted.
	NeverExits bool
	// Unawaited says that the workload can complete while these pods still run, though they belong to a Job.
	Unawaited bool
	// OwnServiceAccount says that the controller gives the pods an account whose rights they need.
	OwnServiceAccount bool
	// KeepsRestartPolicy says that the template's restartPolicy is the user's to choose, though no Job is made from it.
	KeepsRestartPolicy bool
	// Partial says that the controller completes the template in ways that Muster does not know. What it lacks is no fault.
	Partial bool
	// Unwritten says that the user left the template out. Muster writes none: the controller may take one for the whole.
	Unwritten bool
	// Ignored says that the controller does not know the role, and makes no pods from it.
	Ignored bool
	// Scaling is set where an autoscaler moves the number of pods.
	Scaling *Scaling
	// Implied is the template that the controller uses where the workload has none, if it has such a default.
	Implied *corev1.PodTemplateSpec
	// Sidecars leads from a container that the controller may add to the field in which the user shapes it.
	Sidecars map[string]*Path
	// Job is set where the template is part of a Job spec.
	Job *JobSpec
}

// JobSpec is a Job spec inside a workload of any kind.
type JobSpec struct {
	*batchv1.JobSpec
	Path *Path
	// Metadata is that of a Job template which is not the workload's run. It is empty otherwise.
	Metadata Metadata
	// LongestName is the longest name that a Job with this spec gets.
	LongestName string
	// Indexed takes the kind's own default into account.
	Indexed bool
	// Defaulted says that the API server fills in the spec's defaults before admission.
	Defaulted bool
}

// Group is the unit of placement: one topology domain, one TPU slice, ranks from 0.
type Group struct {
	// Roles starts with the role of the leader.
	Roles []*Role
	// Count is how many such groups the workload has.
	Count     int64
	CountPath *Path
	// Sparse says that scaling down removes any of them, so that their indexes can have gaps and pass Count.
	Sparse bool
	// Surge is how many more there can be during a rolling update.
	Surge int64
	// Stage is equal among groups that the controller creates at the same time.
	Stage string
	// After lists what the controller waits for before it creates the group.
	After []Dependency
	// SharesStage says that the replicas, and the stage's other groups, may all be one computation.
	// Otherwise each replica is one of its own.
	SharesStage bool
	// MayBeShards says that the pods often work apart, so that nothing but a sign to the contrary makes them a gang.
	MayBeShards bool
	// Auxiliary says that the pods only do an errand for the controller. They are in no gang and no topology domain.
	Auxiliary bool
	// SizeOnPods says that the controller writes the group's size on each pod, so that plans hold no count and
	// replicas of several sizes can exist at once.
	SizeOnPods bool
	// OwnTPUVariables says that the controller numbers the hosts of a TPU slice itself.
	OwnTPUVariables bool
	// LeaderFirst says that the other pods cannot exist until rank 0 is bound or Ready.
	LeaderFirst bool
	// AwaitsReadyLeader says that being bound is not enough for that.
	AwaitsReadyLeader bool
	// OwnPlacement is the node label on which the controller itself keeps the group exclusive, if any.
	OwnPlacement string
	// OwnGang says that the workload gets a gang without Muster: from Kubernetes itself, or from its controller.
	OwnGang bool
	// GangOnRequest says that nothing but the user's word makes the pods a gang.
	GangOnRequest bool
	// InOrder says that each pod is created only once the one before it is Ready, so that they can be no gang.
	InOrder bool
	// Resizable says that the group is scaled while it runs, and that a changed plan would replace its pods.
	Resizable bool
	// Unindexed says that pods have no index, even while there are none to show it.
	Unindexed bool
}

// Dependency is a role whose pods must be Ready, or must have succeeded.
type Dependency struct {
	Role     string
	Complete bool
}

// Size returns how many pods of one group exist at once.
func (g *Group) Size() int64 {
	var size int64
	for _, role := range g.Roles {
		size += role.Pods
	}
	return size
}

// Indexed says whether every pod of the group has an index.
func (g *Group) Indexed() bool {
	return !g.Unindexed && !slices.ContainsFunc(g.Roles, func(role *Role) bool { return role.Pods > 0 && role.Indexes == 0 })
}

// AllAtOnce says whether all of the group's indexes exist at the same time.
func (g *Group) AllAtOnce() bool {
	return !slices.ContainsFunc(g.Roles, func(role *Role) bool { return role.Indexes > role.Pods })
}

// Leader returns the role of rank 0, or nil for a group without pods.
func (g *Group) Leader() *Role {
	for _, role := range g.Roles {
		if role.Pods > 0 {
			return role
		}
	}
	return nil
}

// Total returns how many of the role's pods exist at once in all groups.
func (r *Role) Total() int64 {
	return r.Pods * r.Group.Count
}

// Metadata returns that of the role's pod template.
func (r *Role) Metadata() Metadata {
	return Metadata{ObjectMeta: &r.Template.ObjectMeta, Path: r.TemplatePath.Child("metadata")}
}

// InWaves says whether later pods of the role start only as earlier ones succeed.
func (r *Role) InWaves() bool {
	return r.Job != nil && r.Job.Completions != nil && int64(*r.Job.Completions) > r.Pods
}

// Containers yields the template's init containers and then its containers, each with its place.
func (r *Role) Containers() iter.Seq2[*Path, *corev1.Container] {
	return func(yield func(*Path, *corev1.Container) bool) {
		spec := r.TemplatePath.Child("spec")
		each := func(field string, containers []corev1.Container) bool {
			list := spec.Child(field)
			for i := range containers {
				if !yield(list.Item(i, containers[i].Name), &containers[i]) {
					return false
				}
			}
			return true
		}
		if first := r.Template.Spec.InitContainers; len(first) == 0 || each("initContainers", first) {
			each("containers", r.Template.Spec.Containers)
		}
	}
}

// Idle says that nothing is made from the role's template, so that a fault in it stops nothing.
func (r *Role) Idle() bool {
	return r.Group.Count == 0 || r.Pods == 0 && r.Job == nil
}
