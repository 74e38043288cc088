package defaulting

import (
	"cmp"
	"slices"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

const torchPort = "29500" // torchrun's default.

// rendezvous is a pod's part in a framework's world.
type rendezvous struct {
	framework, leader string
	processes         int64
	// first is the id of the pod's first process, and containers has a name for each where it has several.
	first      int64
	containers []string
}

// rendezvous returns nil for a pod that takes part in none.
func (a *podAdmission) rendezvous() *rendezvous {
	framework := a.plan.Framework
	if framework == nil {
		return nil
	}
	size := cmp.Or(framework.GroupSize, a.member.Size)
	// earlier counts the pods in the groups before this one, where all meet.
	earlier, leadersGroup := int64(0), a.member.Replica
	if framework.Groups > 0 {
		earlier, leadersGroup = a.member.Replica*size, 0
	}
	world := framework.World
	if world == nil {
		world = &plan.World{Processes: size * max(framework.Groups, 1), Offset: a.plan.RankOffset}
		if world.Processes != 1 {
			world.Leader = cmp.Or(a.plan.Leader, a.plan.Role)
		}
	}
	r := &rendezvous{framework: framework.Name, leader: "localhost", processes: world.Processes, containers: world.Containers}
	if world.Leader == "" {
		return r
	}
	if a.rank == workload.NoIndex {
		return nil
	}
	r.leader = a.address(world.Leader, leadersGroup, world.LeaderIndex)
	r.first = world.Offset + (earlier+a.member.Index)*int64(max(len(world.Containers), 1))
	return r
}

// variables returns those of one container. One that is no process of its own gets the pod's first id.
func (r *rendezvous) variables(container string) []variable {
	if r == nil {
		return nil
	}
	id := itoa(r.first + int64(max(slices.Index(r.containers, container), 0)))
	switch r.framework {
	case api.FrameworkTorch:
		toMeet := requiredIf(r.processes > 1) // By default torchrun runs alone.
		return []variable{
			{peers.EnvTorchNodes, itoa(r.processes), toMeet},
			{peers.EnvTorchRank, id, perPod},
			{peers.EnvTorchAddress, r.leader, toMeet},
			{peers.EnvTorchPort, torchPort, optional},
		}
	case api.FrameworkJAX:
		return []variable{
			{peers.EnvJAXAddress, r.leader + ":" + itoa(tpu.JAXPort), required},
			{peers.EnvJAXProcesses, itoa(r.processes), required},
			{peers.EnvJAXRank, id, perPod},
		}
	}
	return nil
}
