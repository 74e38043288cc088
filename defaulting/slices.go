package defaulting

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/peers"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/podspec"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// multisliceKey is equal for slices that work together: those that start together, and have one shape.
type multisliceKey struct{ stage, slice string }

// planTPUs returns the TPU part of the plan of each role that has chips.
func (p *planner) planTPUs() map[*workload.Role]*plan.TPU {
	plans := map[*workload.Role]*plan.TPU{}
	multislices := map[multisliceKey][]*workload.Role{}
	for _, group := range p.w.Groups {
		for _, demand := range tpu.Demands(group) {
			if demand.Accelerator == "" || demand.Topology == "" {
				continue
			}
			slice := p.planSlice(group, demand)
			for _, role := range demand.Roles {
				plans[role] = new(slice)
			}
			if p.w.Kind.Gangs == workload.GangsByStage && len(slice.Workers) > 0 && group.Count > 0 {
				key := multisliceKey{stage: group.Stage, slice: slice.Slice}
				multislices[key] = append(multislices[key], demand.Roles[0])
			}
		}
	}
	for _, roles := range multislices {
		planMultislice(roles, plans)
	}
	return plans
}

func (p *planner) planSlice(group *workload.Group, demand tpu.Demand) plan.TPU {
	slice := plan.TPU{Slice: demand.String(), Hosts: demand.Hosts()}
	fills := demand.Fills(p.w)
	slice.Exclusive = fills && !peers.PlacedByOthers(group) && p.intent.ExclusiveTopology != tpu.NodePoolLabel
	if fills && !p.w.Kind.DescribesPods && peers.Address(p.w, group) != "" {
		for _, role := range demand.Roles {
			slice.Workers = append(slice.Workers, plan.TPUWorkers{Role: strings.ToLower(role.Name), Pods: role.Pods, Ports: processPorts(&role.Template.Spec)})
		}
	}
	return slice
}

func planMultislice(roles []*workload.Role, plans map[*workload.Role]*plan.TPU) {
	var total int64
	for _, role := range roles {
		total += role.Group.Count
	}
	if total < 2 {
		return
	}
	var first int64
	for _, role := range roles {
		plans[role].Multislice = &plan.Multislice{Slices: total, FirstSlice: first, Coordinator: strings.ToLower(roles[0].Name)}
		first += role.Group.Count
	}
}

// tpuContainers returns the indexes of the containers that have chips. Init containers are not workers.
func tpuContainers(spec *corev1.PodSpec) []int {
	var indexes []int
	for i := range spec.Containers {
		if podspec.Amount(&spec.Containers[i], tpu.Resource) > 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// processPorts returns the port of each container that has chips: the user's own, or the next in line.
func processPorts(spec *corev1.PodSpec) []int32 {
	var ports []int32
	for _, i := range tpuContainers(spec) {
		port, env := int32(tpu.FirstProcessPort+len(ports)), spec.Containers[i].Env
		if j := slices.IndexFunc(env, func(e corev1.EnvVar) bool { return e.Name == tpu.EnvProcessPort }); j >= 0 {
			if own, err := strconv.ParseUint(env[j].Value, 10, 16); err == nil {
				port = int32(own)
			}
		}
		ports = append(ports, port)
	}
	return ports
}
