package tpu

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

const (
	// DefaultProcessPort is the port on which the hosts of a slice talk, unless told another.
	DefaultProcessPort = 8471
	// JAXPort is the port that JAX picks for its coordinator on TPUs.
	JAXPort = 8482
	// OldJAXPort is that port up to JAX 0.8.0.
	OldJAXPort = 8476
)

// Ports hands out one port to each of a pod's containers that have chips.
type Ports struct {
	// Variable is where a container names its own.
	Variable string
	First    int32
	Reserved []int32
}

var (
	// ProcessPorts are for the processes of one slice.
	ProcessPorts = Ports{Variable: EnvProcessPort, First: DefaultProcessPort, Reserved: []int32{OldJAXPort, JAXPort}}
	// MultislicePorts are for those of several. They start where Google's webhook for KubeRay does.
	MultislicePorts = Ports{Variable: EnvMultislicePort, First: 8081}
)

// Assign returns the port of each container that has chips: its own, or the next that is free.
func (p Ports) Assign(spec *corev1.PodSpec) []int32 {
	var ports []int32
	for _, i := range Containers(spec) {
		ports = append(ports, p.Own(&spec.Containers[i]))
	}
	next := p.First
	for i := range ports {
		for ; ports[i] == 0; next++ {
			if !slices.Contains(p.Reserved, next) && !slices.Contains(ports, next) {
				ports[i] = next
			}
		}
	}
	return ports
}

// Own returns the port that a container names, or zero.
func (p Ports) Own(container *corev1.Container) int32 {
	port, err := strconv.ParseUint(podspec.Literal(container, p.Variable), 10, 16)
	if err != nil {
		return 0
	}
	return int32(port)
}

// Containers returns the indexes of the containers that have chips. Init containers are not workers.
func Containers(spec *corev1.PodSpec) []int {
	var indexes []int
	for i := range spec.Containers {
		if HasChips(spec.Containers[i]) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// HasChips says whether a container asks for any.
func HasChips(container corev1.Container) bool {
	return podspec.Amount(&container, Resource) > 0
}
