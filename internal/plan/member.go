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

// Service returns the name of the headless Service that Muster creates for a member's group. It is short,
// because a slice's host list repeats it, and it is not a name that a user would choose.
func (p *Plan) Service(m workload.Member) string {
	return "muster-" + names.Hash(p.Kind, m.Group)
}
