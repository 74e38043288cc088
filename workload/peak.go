package workload

import (
	"math/big"
	"math/bits"
	"slices"
)

// maxOrderedGroups bounds a search that is exponential in the worst case. With more groups that wait
// for others to complete, all are taken to exist at once.
const maxOrderedGroups = 20

// Peak returns the largest sum of weights over groups that can exist at the same time. Groups that wait for
// others to complete never overlap with those.
func (w *Workload) Peak(weigh func(*Group) *big.Int) *big.Int {
	weights := make([]*big.Int, len(w.Groups))
	sum := new(big.Int)
	for i, group := range w.Groups {
		weights[i] = weigh(group)
		sum.Add(sum, weights[i])
	}
	if len(w.Groups) < 2 || len(w.Groups) > maxOrderedGroups {
		return sum
	}
	return heaviest(1<<len(w.Groups)-1, weights, w.exclusions())
}

// exclusions returns, for each group, the set of groups that never exist at the same time as it.
func (w *Workload) exclusions() []uint {
	completed := make([]uint, len(w.Groups)) // The groups that are over when this one starts.
	excluded := make([]uint, len(w.Groups))
	for i, group := range w.Groups {
		for _, dependency := range group.After {
			role := w.Role(dependency.Role)
			if role == nil {
				continue
			}
			if j := slices.Index(w.Groups[:i], role.Group); j >= 0 {
				completed[i] |= completed[j]
				if dependency.Complete {
					completed[i] |= 1 << j
				}
			}
		}
		excluded[i] = completed[i]
		for j := range i {
			excluded[j] |= completed[i] >> j & 1 << i
		}
	}
	return excluded
}

// heaviest returns the weight of the heaviest subset of candidates in which no two exclude each other.
func heaviest(candidates uint, weights []*big.Int, excluded []uint) *big.Int {
	if candidates == 0 {
		return new(big.Int)
	}
	i := bits.TrailingZeros(candidates)
	rest := candidates &^ (1 << i)
	best := heaviest(rest&^excluded[i], weights, excluded)
	best.Add(best, weights[i])
	if rest&excluded[i] != 0 {
		if without := heaviest(rest, weights, excluded); without.Cmp(best) > 0 {
			return without
		}
	}
	return best
}

// PeakPods returns the most pods that the workload has at the same time.
func (w *Workload) PeakPods() *big.Int {
	return w.Peak(func(group *Group) *big.Int {
		pods := new(big.Int)
		for _, role := range group.Roles {
			pods.Add(pods, big.NewInt(role.Most()))
		}
		return pods
	})
}

// Most is Total with the extra groups of a rolling update, or with all that an autoscaler may add.
func (r *Role) Most() int64 {
	if r.Scaling != nil {
		return r.Scaling.Max
	}
	return r.Pods * (r.Group.Count + r.Group.Surge)
}
