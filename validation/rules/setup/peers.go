package setup

import (
	"math/big"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// getsNames says whether a group's pods are given the names of others, by Muster or by their controller.
func getsNames(s *validation.Subject, group *workload.Group) bool {
	if peers.Address(s.Model(), group) == "" {
		return false
	}
	named := s.Network != workload.NetworkNone || group.Leader().Template.Spec.Subdomain != ""
	several := group.Size() > 1 || group.SharesStage && s.PeakPods().Cmp(big.NewInt(1)) > 0
	return peers.NeedNames(s.Model(), group, s.Intent) || named && several && !gang.Shards(s.Model(), group, s.Intent)
}

// callsPod says whether a launch meets at another pod of the workload, by name.
func callsPod(l *runs.Launch) bool {
	return l.Address.Found() && !l.Address.Local && l.Address.Pod != l.At
}

// mentions says whether the manifest shows any of some words in what a container runs.
func mentions(container *corev1.Container, parts ...string) bool {
	return words.AnyIn(podspec.Text(container), parts...)
}
