package defaulting

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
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
				plans[role].Ports = p.singleHostPorts(role, slice.Hosts)
			}
			if group.SharesStage && !p.w.OwnRendezvous && len(slice.Workers) > 0 && group.Count > 0 {
				key := multisliceKey{stage: group.Stage, slice: slice.Slice}
				multislices[key] = append(multislices[key], demand.Roles[0])
			}
		}
	}
	for _, roles := range multislices {
		p.planMultislice(roles, plans)
	}
	return plans
}

func (p *planner) planSlice(group *workload.Group, demand tpu.Demand) plan.TPU {
	slice := plan.TPU{Slice: demand.String(), Hosts: demand.Hosts()}
	fills := demand.Fills(p.w)
	slice.Exclusive = fills && !peers.PlacedByOthers(group) && p.intent.ExclusiveTopology != tpu.NodePoolLabel
	slice.Confined = slice.Exclusive && p.confined
	if fills && !group.OwnTPUVariables && peers.Address(p.w, group) != "" {
		for _, role := range demand.Roles {
			slice.Workers = append(slice.Workers, plan.TPUWorkers{Role: strings.ToLower(role.Name), Pods: role.Pods, Ports: p.processPorts(role)})
		}
	}
	return slice
}

func (p *planner) planMultislice(roles []*workload.Role, plans map[*workload.Role]*plan.TPU) {
	var total int64
	for _, role := range roles {
		total += role.Group.Count
	}
	if total < 2 {
		return
	}
	sharesHosts := slices.ContainsFunc(roles, func(role *workload.Role) bool { return len(tpu.Containers(&role.Template.Spec)) > 1 })
	var first int64
	for _, role := range roles {
		multi := &plan.Multislice{Slices: total, FirstSlice: first, Coordinator: strings.ToLower(roles[0].Name)}
		plans[role].Multislice = multi
		if sharesHosts && !p.firstFormat() {
			multi.Ports = tpu.MultislicePorts.Assign(&role.Template.Spec)
			multi.CoordinatorPort = plans[roles[0]].Multislice.Ports[0]
		}
		first += role.Group.Count
	}
}

// singleHostPorts returns the process ports of containers that share the one host of a slice.
func (p *planner) singleHostPorts(role *workload.Role, hosts int64) []int32 {
	if ports := p.processPorts(role); hosts == 1 && len(ports) > 1 && !p.firstFormat() && !role.Group.OwnTPUVariables {
		return ports
	}
	return nil
}

func (p *planner) processPorts(role *workload.Role) []int32 {
	if p.firstFormat() {
		return firstFormatPorts(&role.Template.Spec)
	}
	return tpu.ProcessPorts.Assign(&role.Template.Spec)
}

// firstFormatPorts returns the process ports on which the pods of a plan in the first format meet.
func firstFormatPorts(spec *corev1.PodSpec) []int32 {
	var ports []int32
	for _, i := range tpu.Containers(spec) {
		ports = append(ports, cmp.Or(tpu.ProcessPorts.Own(&spec.Containers[i]), int32(tpu.OldJAXPort+len(ports))))
	}
	return ports
}
