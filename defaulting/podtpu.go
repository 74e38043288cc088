package defaulting

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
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
	for _, i := range tpuContainers(&a.pod.Spec) {
		containers = append(containers, a.appContainer(i))
	}
	a.addMultislice(containers)
	if a.kind.DescribesPods || anySets(containers, tpu.EnvWorkerID, tpu.EnvWorkerHostnames) {
		return
	}
	workers := a.sliceWorkers(len(containers))
	if workers == nil || len(workers.ports) != len(containers) {
		return
	}
	for i, c := range containers {
		a.prependEnv(c, []corev1.EnvVar{
			{Name: tpu.EnvWorkerID, Value: itoa(workers.firstID + int64(i))},
			{Name: tpu.EnvWorkerHostnames, Value: workers.hostnames.String()},
			{Name: tpu.EnvName, Value: workers.name},
			{Name: tpu.EnvProcessAddresses, Value: workers.addresses.String()},
			{Name: tpu.EnvProcessPort, Value: itoa(int64(workers.ports[i]))},
		}, "")
	}
}

// sliceWorkers returns the processes of the pod's slice, or nil if they need no variables or cannot have them.
func (a *podAdmission) sliceWorkers(containers int) *sliceWorkers {
	var workers sliceWorkers
	if a.plan.TPU.Hosts == 1 && containers > 1 {
		workers.name, workers.ports = a.member.Group, processPorts(&a.pod.Spec)
		workers.add("localhost", workers.ports)
		return &workers
	}
	for host := range a.plan.TPU.SliceHosts {
		if host.Role == a.plan.Role && host.Index == a.member.Index {
			workers.firstID, workers.ports = workers.count, host.Ports
		}
		if workers.add(a.address(host.Role, a.member.Replica, host.Index), host.Ports); workers.addresses.Len() > tpu.MaxListLength {
			return nil // Validation refuses such a workload, unless a policy waives that.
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
	for _, c := range containers {
		a.prependEnv(c, []corev1.EnvVar{
			{Name: tpu.EnvNumSlices, Value: itoa(multi.Slices)},
			{Name: tpu.EnvSliceID, Value: itoa(multi.FirstSlice + a.member.Replica)},
			{Name: tpu.EnvCoordinatorAddress, Value: a.address(multi.Coordinator, 0, 0)},
		}, "")
	}
}

func anySets(containers []container, names ...string) bool {
	return slices.ContainsFunc(containers, func(c container) bool { return c.sets(names...) })
}
