package plan

import (
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// Rank returns a member's rank in its group, or workload.NoIndex.
func (p *Plan) Rank(m workload.Member) int64 {
	if m.Index == workload.NoIndex {
		return workload.NoIndex
	}
	return p.RankOffset + m.Index
}

// Group returns the value of a member's group label. No other group has it, in any namespace.
func (p *Plan) Group(namespace string, m workload.Member) string {
	return names.Unique(m.Group, namespace, p.Kind, m.Attempt)
}

// SliceHost is one pod of a TPU slice.
type SliceHost struct {
	Role  string
	Index int64
	// Ports holds the port of each of its processes.
	Ports []int32
}

// SliceHosts yields the pods that have chips, in the order of their worker ids.
func (t *TPU) SliceHosts(yield func(SliceHost) bool) {
	for _, workers := range t.Workers {
		for index := int64(0); index < workers.Pods && len(workers.Ports) > 0; index++ {
			if !yield(SliceHost{Role: workers.Role, Index: index, Ports: workers.Ports}) {
				return
			}
		}
	}
}

// Service returns the name of the headless Service that Muster creates for a member's group. It is short,
// because a slice's host list repeats it, and it is not a name that a user would choose.
func (p *Plan) Service(m workload.Member) string {
	return "muster-" + names.Hash(p.Kind, m.Group)
}
