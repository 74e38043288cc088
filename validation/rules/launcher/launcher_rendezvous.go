package launcher

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var rendezvousRule = validation.Rule{
	ID: "launcher-rendezvous", Severity: validation.Warning, Symptoms: validation.Hangs, Check: checkRendezvous,
	Summary: "The pods of one run do not meet: the rendezvous is standalone or on localhost, or its host, port or id differs among them.",
	Remedy:  "Give every pod the first pod's DNS name, and one port and id.",
}

func checkRendezvous(s *validation.Subject) field.ErrorList {
	return append(eachLaunch(checkLaunchRendezvous)(s), validation.EachTemplate(checkMasterVariable)(s)...)
}

// checkMasterVariable is for PyTorch without a launcher, which reads MASTER_ADDR and RANK itself.
func checkMasterVariable(s *validation.Subject, role *workload.Role) field.ErrorList {
	containers := s.ContainersAt(role.Last())
	if role.Pods == 0 || len(role.Template.Spec.Containers) != 1 || s.Hostfile != nil {
		return nil
	}
	c := containers[len(containers)-1]
	if !c.Declares(masterAddress) || c.NamesLauncher() || mayBeCompleted(c, masterAddress) {
		return nil
	}
	host, _ := c.Lookup(masterAddress)
	text, _ := c.Lookup("RANK")
	local := runs.Resolve(s.Workload, c, host.Text).Local || host.Text == word.Gap && c.FieldOf(host.From) == "status.podIP"
	if rank, _ := strconv.Atoi(text.Text); rank > 0 && local && c.Written(host.Origin) != nil {
		return field.ErrorList{validation.Remark(c.Written(host.Origin),
			"%s means each pod itself, so rank %d never finds rank 0; set it to %s", masterAddress, rank, firstPod(s, c))}
	}
	return nil
}

func checkLaunchRendezvous(s *validation.Subject, l *runs.Launch) *field.Error {
	if l.MaxNodes.Is(1) {
		return checkSeparateRuns(s, l)
	}
	if l.MaxNodes.Value < 2 || l.NodesInPod > 1 {
		return nil
	}
	peers := l.EarlierPeers()
	// Where the first pod is named and has another rank, it is the rank that is wrong.
	misplaced := l.NodeRank.Value > 0 && (l.Address.Local || l.At.Role.FirstRank > 0 || l.At.Index > 0)
	if l.Hosting() && (misplaced || slices.ContainsFunc(peers, (*runs.Launch).Hosting)) {
		return meetsAlone(s, l)
	}
	for _, peer := range peers {
		// A Service of the user's may stand for any pod, and map one port to another.
		direct := l.Address.Found() && peer.Address.Found()
		switch {
		case direct && l.Address.Pod != peer.Address.Pod:
			return remark(l, l.Host, "%s names different pods in one run of %d nodes, so they never meet; use %s in all", l.Host.Name, l.MaxNodes.Value, firstPod(s, peer.Container))
		case direct && differ(l.Port, peer.Port):
			return remark(l, l.Port, "the rendezvous port is %d here and %d in another pod, so they never meet; use one in all", l.Port.Value, peer.Port.Value)
		case differ(l.ID, peer.ID):
			return remark(l, l.ID, "%s differs among the %d nodes, so they never meet; use one id in all pods", l.ID.Name, l.MaxNodes.Value)
		case differ(l.Backend, peer.Backend) && l.Launcher == launcher.Torchrun:
			return remark(l, l.Backend, "%s differs among the %d nodes, so they never meet; use one in all pods", l.Backend.Name, l.MaxNodes.Value)
		}
	}
	return nil
}

func differ[T comparable](a, b launcher.Setting[T]) bool {
	return a.Known() && b.Known() && a.Value != b.Value
}

func meetsAlone(s *validation.Subject, l *runs.Launch) *field.Error {
	nodes, host := l.MaxNodes.Value, l.Host
	switch {
	case l.Standalone.Is(true):
		return remark(l, l.Standalone, "%s keeps each pod to itself, so the %d nodes never meet; remove it, and meet at %s", l.Standalone.Name, nodes, firstPod(s, l.Container))
	case host.State == launcher.Default:
		return remark(l, host, "%s defaults to the pod itself, so the %d nodes never meet; set it to %s", host.Name, nodes, firstPod(s, l.Container))
	case l.Address.Local || l.NodeRank.Value == 0:
		return remark(l, host, "%s means each pod itself, so the %d nodes never meet; set it to %s", host.Name, nodes, firstPod(s, l.Container))
	}
	return remark(l, host, "%s names the pod of rank %d, but only rank 0 listens; set it to %s", host.Name, l.NodeRank.Value, firstPod(s, l.Container))
}

// checkSeparateRuns finds pods that are meant to train together, and each train alone. Servers are often replicas.
func checkSeparateRuns(s *validation.Subject, l *runs.Launch) *field.Error {
	if l.Launcher != launcher.Accelerate && (l.Launcher != launcher.Torchrun || !l.Address.Local) || l.NodeRank.Value > 0 || !repeatsWork(s, l) {
		return nil
	}
	pods := l.At.Role.Group.Size()
	if l.Standalone.Is(true) {
		return remark(l, l.Standalone, "%s makes %d pods do the same work apart; remove it, and give the launcher %d nodes, a rank and an address", l.Standalone.Name, pods, pods)
	}
	return remark(l, l.MaxNodes, "%s, so %d pods do the same work apart; set it to %d, with a rank and an address", stated(l.MaxNodes), pods, pods)
}
