package runs

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/workload"
)

// MostNodes returns how many nodes the workload can give the run at best.
func (l *Launch) MostNodes() (nodes int64) {
	spans := l.spansReplicas()
	for _, role := range l.set.Roles {
		if role.Total() == 0 || !Concurrent(role, l.At.Role) {
			continue
		}
		pods := role.Pods
		if spans || role.Group != l.At.Role.Group {
			pods = min(role.Total(), math.MaxInt32)
		}
		nodes += pods * l.nodesInPodOf(role)
	}
	return nodes
}

// nodesInPodOf returns how many nodes one of a role's pods may give the run.
func (l *Launch) nodesInPodOf(role *workload.Role) (nodes int64) {
	named := false
	for _, other := range l.set.launches {
		if other.At.Role != role || other.Launcher != l.Launcher {
			continue
		}
		named = true
		if role.Group == l.At.Role.Group || !other.MaxNodes.Known() || other.MaxNodes.Value == l.MaxNodes.Value || l.sameHost(other) {
			nodes = max(nodes, other.NodesInPod)
		}
	}
	// A script in the image may start the launcher.
	spec := &role.Template.Spec
	if !named && (podspec.UsesAccelerators(spec) || slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool { return c.Image == l.Spec.Image })) {
		return 1
	}
	return nodes
}

func (l *Launch) nodesInPod() (nodes int64) {
	nodes = 1
	for _, other := range l.siblings {
		if other.Launcher == l.Launcher && other.Init == l.Init && !other.MaxNodes.Is(1) &&
			(other.Container != l.Container || other.NodeRank.Value != l.NodeRank.Value && !other.Conditional) {
			nodes++
		}
	}
	return nodes
}

// LeastNodes returns how many pods surely come to the launch's rendezvous.
func (l *Launch) LeastNodes() (nodes int64) {
	comes := func(at workload.Position) bool {
		other := l.counterpart(at)
		return other != nil && l.meets(other)
	}
	for _, role := range l.set.Roles {
		last := role.Last()
		switch {
		case !Concurrent(role, l.At.Role) || !comes(last) || !comes(workload.Position{Role: role, Replica: last.Replica, Index: role.FirstIndex}):
		case comes(role.First()):
			nodes += min(role.Total(), math.MaxInt32)
		default:
			nodes += role.Pods
		}
	}
	return nodes
}

// MayHaveOutsiders says whether the run looks spread over several workloads, such as one Job for each node.
func (l *Launch) MayHaveOutsiders() bool {
	role, plain := l.At.Role, l.set.Network == workload.NetworkNone
	switch {
	case l.Standalone.Is(true):
		return false
	case plain && role.Group.Size() == 1 && !role.InWaves():
		return role.Indexes == 0 || l.NodeRank.From == word.Origin{}
	case l.Address.Found():
		return false
	case l.NodeRank.Known():
		return !slices.ContainsFunc(l.set.launches, func(other *Launch) bool { return other.NodeRank.Is(0) })
	}
	return plain && int64(l.MinNodes.Value) == l.MostNodes()+1
}
