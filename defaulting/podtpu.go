package defaulting

import (
	"slices"
	"strings"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// sliceWorkers lists a slice's processes in id order, one for each container that has chips.
type sliceWorkers struct {
	name                 string
	hostnames, addresses strings.Builder
	count                int64
	// firstID is the id of this pod's first process, and ports has the port of each of them.
	firstID int64
	ports   []int32
	// otherPorts says that some process is not on libtpu's default port.
	otherPorts bool
}

func (s *sliceWorkers) add(host string, ports []int32) {
	for _, port := range ports {
		if s.count > 0 {
			s.hostnames.WriteByte(',')
			s.addresses.WriteByte(',')
		}
		s.hostnames.WriteString(host)
		s.addresses.WriteString(host + ":" + itoa(int64(port)))
		s.count++
		s.otherPorts = s.otherPorts || port != tpu.DefaultProcessPort
	}
}

func (a *podAdmission) addTPU() {
	slice := a.plan.TPU
	if slice == nil {
		return
	}
	a.setAnnotation(api.AnnotationTPUSlice, slice.Slice)
	if slice.Hosts > 0 {
		a.setAnnotation(api.AnnotationTPUHosts, itoa(slice.Hosts))
	}
	var containers []container
	for _, i := range tpu.Containers(&a.pod.Spec) {
		containers = append(containers, a.appContainer(i))
	}
	a.addMultislice(containers)
	if a.member.OwnTPUVariables || anySets(containers, tpu.EnvWorkerID, tpu.EnvWorkerHostnames) {
		return
	}
	workers := a.sliceWorkers(len(containers))
	if workers == nil || len(workers.ports) != len(containers) {
		return
	}
	for i, c := range containers {
		a.setVariables(c,
			variable{tpu.EnvWorkerID, itoa(workers.firstID + int64(i)), perPod},
			variable{tpu.EnvWorkerHostnames, workers.hostnames.String(), required},
			variable{tpu.EnvName, workers.name, optional},
			variable{tpu.EnvProcessAddresses, workers.addresses.String(), requiredIf(workers.otherPorts)},
			variable{tpu.EnvProcessPort, itoa(int64(workers.ports[i])), requiredIf(workers.otherPorts)},
		)
	}
}

// sliceWorkers returns the processes of the pod's slice, or nil if they need no variables or cannot have them.
func (a *podAdmission) sliceWorkers(containers int) *sliceWorkers {
	var workers sliceWorkers
	if a.plan.TPU.Hosts == 1 && containers > 1 {
		workers.name, workers.ports = a.member.Group, a.plan.TPU.Ports
		if workers.ports == nil {
			workers.ports = firstFormatPorts(&a.pod.Spec)
		}
		workers.add("localhost", workers.ports)
		return &workers
	}
	for _, hosts := range a.plan.TPU.Workers {
		for index := int64(0); index < hosts.Pods && len(hosts.Ports) > 0; index++ {
			if hosts.Role == a.plan.Role && index == a.member.Index {
				workers.firstID, workers.ports = workers.count, hosts.Ports
			}
			if workers.add(a.address(hosts.Role, a.member.Replica, index), hosts.Ports); workers.addresses.Len() > tpu.MaxListLength {
				a.result.HostListTooLong = true
				return nil // Validation refuses such a workload, unless a policy waives that.
			}
		}
	}
	if workers.ports == nil {
		return nil
	}
	workers.name = a.kind.Hostname(a.member, a.plan.TPU.Workers[0].Role, a.member.Replica, 0)
	return &workers
}

// addMultislice stands aside as a whole: our slice id beside the user's slice count could be out of range.
func (a *podAdmission) addMultislice(containers []container) {
	multi := a.plan.TPU.Multislice
	if multi == nil || a.rank == workload.NoIndex || anySets(containers, tpu.EnvNumSlices, tpu.EnvSliceID, tpu.EnvCoordinatorAddress) {
		return
	}
	coordinator := a.address(multi.Coordinator, 0, 0)
	if multi.CoordinatorPort != 0 {
		coordinator += ":" + itoa(int64(multi.CoordinatorPort))
	}
	for i, c := range containers {
		variables := []variable{
			{tpu.EnvNumSlices, itoa(multi.Slices), required},
			{tpu.EnvSliceID, itoa(multi.FirstSlice + a.member.Replica), perPod},
			{tpu.EnvCoordinatorAddress, coordinator, required},
		}
		if i < len(multi.Ports) {
			variables = append(variables, variable{tpu.EnvMultislicePort, itoa(int64(multi.Ports[i])), required})
		}
		a.setVariables(c, variables...)
	}
}

func anySets(containers []container, names ...string) bool {
	return slices.ContainsFunc(containers, func(c container) bool { return podspec.Sets(c.Container, names...) })
}
