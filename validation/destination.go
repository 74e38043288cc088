package validation

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/predict"
)

// releases is the range of Kubernetes releases that may judge a workload's pods.
type releases struct {
	least, most apiserver.Release
}

// release may ask the cluster, so it is for rules that have already found a fault.
func (s *Subject) release() releases {
	if s.Cluster != nil && !predict.RunsElsewhere(s.Model()) {
		if minor, known := s.Cluster.MinorVersion(); known {
			return releases{apiserver.Release(minor), apiserver.Release(minor)}
		}
	}
	return releases{apiserver.Oldest, apiserver.Compiled}
}

// readLimitRanges asks the cluster. Offline, the given ranges are taken to be all that there are.
func (s *Subject) readLimitRanges() (ranges []*corev1.LimitRange, known bool) {
	switch {
	case predict.RunsElsewhere(s.Model()):
		return nil, false
	case s.Cluster == nil:
		return s.Defaults.LimitRanges, true
	}
	ranges, known = s.Cluster.CurrentLimitRanges(s.Meta.Namespace)
	return facts.Applied(ranges, s.given.LimitRanges), known
}

// KeepsPodResources says whether the cluster may keep the requests and limits of a pod as a whole.
func (s *Subject) KeepsPodResources() bool {
	return s.release().most.HasPodResources()
}
