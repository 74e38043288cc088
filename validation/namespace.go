package validation

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
)

// Quotas returns the namespace's, with the given ones.
func (s *Subject) Quotas() []*corev1.ResourceQuota {
	if s.Cluster == nil {
		return facts.Applied(nil, s.given.Quotas)
	}
	return facts.Applied(s.Cluster.Quotas(s.Meta.Namespace), s.given.Quotas)
}

// GivenServices returns the Services that are submitted with the workload.
func (s *Subject) GivenServices() []*corev1.Service {
	return facts.Applied(nil, s.given.Services)
}

// Objects returns what is known of the objects that the pods need. The first call may ask the cluster.
func (s *Subject) Objects() facts.Objects {
	if s.objects != nil {
		return s.objects
	}
	s.objects = facts.Objects{}
	var asked []podspec.Reference
	for _, role := range s.Roles {
		for _, need := range s.Needs(role) {
			if object, given := s.given.Objects[need.Reference]; given {
				s.objects[need.Reference] = object
			} else if !slices.Contains(asked, need.Reference) {
				asked = append(asked, need.Reference)
			}
		}
	}
	if s.Cluster != nil && len(asked) > 0 {
		maps.Copy(s.objects, s.Cluster.Find(s.Meta.Namespace, asked))
	}
	return s.objects
}

// OldestRelease returns the oldest Kubernetes that may judge the pods. It may ask the cluster.
func (s *Subject) OldestRelease() apiserver.Release {
	return s.release().least
}

// LimitRangeOrders predicts the workload anew from the LimitRanges as they are now, once for each order that may
// matter. It may ask the cluster, and returns none if that does not answer.
func (s *Subject) LimitRangeOrders() (orders []*predict.Workload) {
	ranges, known := s.currentLimitRanges()
	if !known {
		return nil
	}
	for _, order := range ordersOf(ranges) {
		defaults := s.Defaults
		defaults.LimitRanges = order
		orders = append(orders, predict.Of(s.Model(), defaults))
	}
	return orders
}
