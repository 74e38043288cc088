package workload

// NoIndex is the index of a pod that has none.
const NoIndex = -1

// Member says where a pod belongs, as far as the pod itself shows. Anyone can forge a pod, so nothing
// here is proof of ownership.
type Member struct {
	// Workload is the workload's name.
	Workload string
	// Role is the role's name in lower case.
	Role string
	// Group is a readable name for the pod's group.
	Group string
	// GangScope is a readable name for the workload, run or group in which the pod's gang lies.
	GangScope string
	// HeldBy is the kind of the object that GangScope names, where that is one with counts of its own. Gangs follow those.
	HeldBy *Kind
	// Attempt tells this incarnation of the gang scope from others of the same name, as far as pods show it.
	Attempt string
	// Replica is the group's index among those of the same roles.
	Replica int64
	// Index is the pod's index as its controller counts, or NoIndex.
	Index int64
	// Size is the number of pods in the group, where the pod shows it, and otherwise zero.
	Size int64
	// Subgroup names the part of the group that the pod is in, if groups are divided.
	Subgroup string
	// Indirect says that the pod's controller is neither the workload nor a child that Muster knows. The reconciler
	// cannot verify such a pod, so it is in no gang and has no index.
	Indirect bool
	// Chore says that the controller has only borrowed a role's template for the pod, which is in none of its gangs.
	Chore bool
	// LeaderFirst says that the pod shows that its group starts with the leader alone.
	LeaderFirst bool
	// OwnPlacement says that the pod shows that its controller places the group.
	OwnPlacement bool
	// OwnTPUVariables is as in Group.
	OwnTPUVariables bool
}

// RoleOf returns the role whose template the member was made from, or nil.
func (w *Workload) RoleOf(m Member) *Role {
	if role := w.Role(m.Role); role != nil || len(w.Roles) != 1 {
		return role
	}
	return w.Roles[0] // A leader may share the workers' template.
}
