package reconciler

import (
	"slices"

	"github.com/muster-dev/muster/workload"
)

// divide takes from a workload of a kind the roles that one of its children holds. That child is an owner in its own
// right, since its counts are the ones that the pods follow. The second result stands for it, or is nil.
func (o *owner) divide(kind *workload.Kind) (own, child *owner) {
	held := func(r *role) bool {
		return r.first.HeldBy != nil && r.first.HeldBy != kind && r.plan.Kind == kind.DisplayName()
	}
	i := slices.IndexFunc(o.roles, held)
	if i < 0 {
		return o, nil
	}
	own, child = new(*o), new(*o)
	own.key, own.roles = key{kind, o.Namespace, o.roles[i].first.Workload}, slices.DeleteFunc(slices.Clone(o.roles), held)
	child.key = keyOf(kind, o.Namespace, o.roles[i].first)
	child.roles = slices.DeleteFunc(slices.Clone(o.roles), func(r *role) bool { return !held(r) })
	return own, child
}
