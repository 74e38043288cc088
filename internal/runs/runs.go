// Package runs works out which pods of a workload start a launcher, and which of those meet in one run.
//
// It reads at most four pods of a role, so its cost does not grow with replicas. What the first and the last pod
// agree on is taken to hold for those between.
package runs

import (
	"slices"

	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// MaxLaunches bounds the comparisons. Where the pods that are read have more launches, none is returned.
const MaxLaunches = 256

// Launch is one start of a launcher in one pod.
type Launch struct {
	*launcher.Launch
	*predict.Container
	// Address is what Host names.
	Address Address
	// NodesInPod is above 1 where the pod plays several nodes: in several containers, or with several ranks.
	NodesInPod int64

	set *set
	// siblings holds the launches of the pod, of which this is number ordinal.
	siblings []*Launch
	ordinal  int
}

type set struct {
	*predict.Workload
	launches []*Launch
}

// Of returns the launches of the pods that stand for all, role by role and first pod first.
func Of(w *predict.Workload) []*Launch {
	s := &set{Workload: w}
	for _, role := range w.Roles {
		if role.Total() == 0 || !slices.ContainsFunc(w.ContainersAt(role.Last()), (*predict.Container).NamesLauncher) {
			continue
		}
		last := s.read(role.Last())
		for _, at := range earlierPods(role, slices.ContainsFunc(last, ranksFallShort)) {
			s.launches = append(s.launches, s.read(at)...)
		}
		if s.launches = append(s.launches, last...); len(s.launches) > MaxLaunches {
			return nil
		}
	}
	for _, l := range s.launches {
		l.Address, l.NodesInPod = l.resolve(), l.nodesInPod()
	}
	return s.launches
}

// earlierPods returns those that are read beside a role's last: the first of the first and of the last group and,
// if asked, the second of the last.
func earlierPods(role *workload.Role, withSecond bool) []workload.Position {
	last := role.Last()
	first := workload.Position{Role: role, Replica: last.Replica, Index: role.FirstIndex}
	second := first
	if withSecond {
		second.Index = min(first.Index+1, last.Index)
	}
	pods := slices.Compact([]workload.Position{role.First(), first, second, last})
	return pods[:len(pods)-1]
}

// ranksFallShort says that a pod's rank is below its index, so that some rank may be there twice.
func ranksFallShort(l *Launch) bool {
	return l.NodeRank.Value > 0 && int64(l.NodeRank.Value) < l.At.Index
}

func (s *set) read(at workload.Position) (launches []*Launch) {
	for _, container := range s.ContainersAt(at) {
		for _, launch := range container.Launches() {
			launches = append(launches, &Launch{Launch: launch, Container: container, set: s, ordinal: len(launches)})
		}
	}
	for _, l := range launches {
		l.siblings = launches
	}
	return launches
}

// Siblings returns all launches of the pod, this one included.
func (l *Launch) Siblings() []*Launch { return l.siblings }

// counterpart returns the same step of another pod's start, if that pod is sure to take it.
func (l *Launch) counterpart(at workload.Position) *Launch {
	if i := slices.IndexFunc(l.set.launches, func(other *Launch) bool { return other.At == at && l.matches(other) }); i >= 0 {
		return l.set.launches[i]
	}
	return nil
}

func (l *Launch) matches(other *Launch) bool {
	return other.Launcher == l.Launcher && other.ordinal == l.ordinal && len(other.siblings) == len(l.siblings) && !other.Conditional
}

// Concurrent says whether the pods of two roles can exist at the same time.
func Concurrent(a, b *workload.Role) bool {
	return !slices.Contains(a.Group.After, workload.Dependency{Role: b.Name, Complete: true}) &&
		!slices.Contains(b.Group.After, workload.Dependency{Role: a.Name, Complete: true})
}
