package workload

// Processes is a number of processes for each pod, which one of a kind's own fields sets.
type Processes struct {
	Count int64
	Path  *Path
}

// Hostfile is the list of pods that a controller writes for a launcher such as mpirun.
type Hostfile struct {
	// File is its place in the launcher's container.
	File  string
	Roles []*Role
	Slots Processes
	// Strict says that mpirun refuses to start more processes than there are slots, as Open MPI's does.
	Strict bool
}

// Hosts returns how many pods the file lists.
func (h *Hostfile) Hosts() (hosts int64) {
	for _, role := range h.Roles {
		hosts += role.Pods
	}
	return hosts
}
