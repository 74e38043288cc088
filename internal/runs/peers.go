package runs

import (
	"slices"

	"github.com/muster-dev/muster/internal/launcher"
)

// Earlier returns the same launch in the pods of this one's group that are read before it.
func (l *Launch) Earlier() []*Launch {
	return slices.DeleteFunc(l.earlier(), func(other *Launch) bool { return !l.inGroupOf(other) })
}

// EarlierPeers returns the launches, in pods that are read before this one, that are surely meant to be of its run.
func (l *Launch) EarlierPeers() []*Launch {
	others := l.earlier()
	if len(others) == 0 {
		return nil
	}
	role, nodes := l.At.Role, int64(l.MaxNodes.Value)
	spans, takesAll := l.spansReplicas(), l.MostNodes() <= nodes
	return slices.DeleteFunc(others, func(other *Launch) bool {
		switch {
		case l.meets(other):
			return false
		case role.Indexes > role.Pods: // Each wave may be a run.
			return true
		case l.inGroupOf(other):
			return role.Group.Size() > nodes && (!l.Hosting() || !other.Hosting())
		}
		return !takesAll || other.MaxNodes.Value != l.MaxNodes.Value || other.At.Role.Group == role.Group && !spans
	})
}

func (l *Launch) earlier() (others []*Launch) {
	for _, other := range l.set.launches {
		if other.At == l.At {
			break
		}
		if l.matches(other) && Concurrent(l.At.Role, other.At.Role) {
			others = append(others, other)
		}
	}
	return others
}

func (l *Launch) inGroupOf(other *Launch) bool {
	return l.At.Role.Group == other.At.Role.Group && l.At.Replica == other.At.Replica
}

// Hosting says that the launch looks for the rendezvous in its own pod.
func (l *Launch) Hosting() bool { return l.Address.Pod == l.At }

// meets says whether two launches surely go to one rendezvous.
func (l *Launch) meets(other *Launch) bool {
	// A shared store, such as etcd, keeps runs apart by their ids.
	hiddenID := l.Launcher == launcher.Torchrun && !l.ID.Known() && !l.Backend.Is(launcher.StaticRendezvous)
	return l.sameHost(other) && l.Port.Value == other.Port.Value && l.ID.Value == other.ID.Value && !hiddenID
}

func (l *Launch) sameHost(other *Launch) bool {
	if l.Address.Found() || other.Address.Found() {
		return l.Address.Pod == other.Address.Pod
	}
	return l.Host.Known() && other.Host.Is(l.Host.Value)
}

// spansReplicas says whether the run may take in the other replicas of the launch's group.
func (l *Launch) spansReplicas() bool {
	role := l.At.Role
	at := role.First()
	if l.At.Replica == 0 {
		at.Replica = role.Last().Replica
	}
	if other := l.counterpart(at); other != nil && l.Host.Known() && other.Host.Known() && !l.Address.Local {
		return l.sameHost(other)
	}
	return role.Group.SharesStage || role.Group.Size() == 1
}
