package validation

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/kueue"
)

// releases is the range of Kubernetes releases that may judge a workload's pods.
type releases struct {
	least, most apiserver.Release
}

// runsElsewhere says that the pods are created in another cluster than the one that Muster knows.
func (s *subject) runsElsewhere() bool {
	return s.Status.ManagedBy == kueue.MultiCluster
}

// release may ask the cluster, so it is for rules that have already found a fault.
func (s *subject) release() releases {
	if s.cluster != nil && !s.runsElsewhere() {
		if minor, known := s.cluster.MinorVersion(); known {
			return releases{apiserver.Release(minor), apiserver.Release(minor)}
		}
	}
	return releases{apiserver.Oldest, apiserver.Compiled}
}

// limitRanges returns those of the workload's namespace, as far as they are known without asking.
func (s *subject) limitRanges() []*corev1.LimitRange {
	var stored []*corev1.LimitRange
	if s.cluster != nil && !s.runsElsewhere() {
		stored = s.cluster.LimitRanges(s.Meta.Namespace)
	}
	return facts.Applied(stored, s.given.LimitRanges)
}

// readLimitRanges asks the cluster. Offline, the given ranges are taken to be all that there are.
func (s *subject) readLimitRanges() (ranges []*corev1.LimitRange, known bool) {
	switch {
	case s.runsElsewhere():
		return nil, false
	case s.cluster == nil:
		return s.limitRanges(), true
	}
	ranges, known = s.cluster.CurrentLimitRanges(s.Meta.Namespace)
	return facts.Applied(ranges, s.given.LimitRanges), known
}
