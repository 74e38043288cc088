package gang

import (
	"encoding/json"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// Placing is how a scheduler can be brought to another domain. The zero value describes kube-scheduler, which
// keeps a pod's nominated node free for it, and evicts only from the node that a pod is to get.
type Placing struct {
	// Polls says that the scheduler tries all waiting pods every second or so, and keeps no room for a nomination.
	Polls bool
	// EvictsAcrossNodes says that it also evicts the pods elsewhere in a domain that an anti-affinity is about.
	EvictsAcrossNodes bool
	// NominationBarsPreemption says that a pod with a nominated node does not preempt.
	NominationBarsPreemption bool
	// NeedsMarkers says that it preempts for no gang whose first pod has a free node. Only a scheduler that decides on a
	// gang in one step may have them: coscheduling keeps pods waiting on nodes, and the rest could join the victims' domain.
	NeedsMarkers bool
	// Topologies is set where a PodGroup that exists can be given a topology constraint.
	Topologies *Topologies
	// ConstraintAtCreation is set where only a new one can, which then does not preempt. It returns a part of the spec.
	ConstraintAtCreation func(key string) json.RawMessage
}

// PlacingOf describes a back end or, for nil, the scheduler of a name.
func PlacingOf(backend Backend, scheduler string) Placing {
	if backend == nil {
		backend = BackendRunAs(scheduler)
	}
	if backend == nil {
		return Placing{}
	}
	return backend.Traits().Placing
}

// nativeConstraint is dropped by an API server without the gate TopologyAwareWorkloadScheduling.
func nativeConstraint(key string) json.RawMessage {
	type constraint struct {
		Key string `json:"key"`
	}
	var spec struct {
		SchedulingConstraints struct {
			Topology []constraint `json:"topology"`
		} `json:"schedulingConstraints"`
	}
	spec.SchedulingConstraints.Topology = []constraint{{key}}
	return jsondoc.Marshal(spec)
}
