package kinds

import (
	"github.com/muster-dev/muster/workload"
)

func jobSetPlace(w *workload.Workload, name string) workload.Place {
	replica := ordinal(name)
	for _, role := range w.Roles {
		if replica >= 0 && replica < role.Group.Count && name == jobSetJobName(w.Name(), role.Name, replica) {
			return workload.Place{Role: role, Pods: role.Pods}
		}
	}
	return workload.Place{}
}

func mpiPlace(w *workload.Workload, name string) workload.Place {
	if launcher := w.Role(mpiLauncher); launcher != nil && name == w.Name()+"-"+mpiLauncher {
		return workload.Place{Role: launcher, Pods: launcher.Pods}
	}
	return workload.Place{}
}

// lwsPlace knows one StatefulSet with all the leaders, and one for each leader with its workers.
func lwsPlace(w *workload.Workload, name string) workload.Place {
	group := w.Groups[0]
	if name == w.Name() {
		return workload.Place{Role: w.Roles[0], Pods: group.Count + group.Surge, Leads: true}
	}
	if replica := ordinal(name); replica >= 0 && replica < group.Count+group.Surge && name == w.Name()+"-"+itoa(replica) {
		return workload.Place{Role: w.Role(lwsWorker), Pods: max(group.Size()-1, 0)}
	}
	return workload.Place{}
}
