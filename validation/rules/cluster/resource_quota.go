package cluster

import (
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
)

var resourceQuotaRule = validation.Rule{
	ID: "resource-quota", Severity: validation.Warning, Check: checkResourceQuota,
	Summary: "A pod, or the pods that must run together, need more than a ResourceQuota allows in all.",
	Remedy:  "Ask for less, or have the quota raised.",
}

func checkResourceQuota(s *validation.Subject) (errs field.ErrorList) {
	if predict.RunsElsewhere(s.Model()) {
		return nil
	}
	for _, quota := range s.Quotas() {
		held, before := s.Fit().Quota(quota), len(errs)
		describe := func(e fit.Excess) string {
			return fmt.Sprintf(" needs %s %s, but the ResourceQuota %q allows %s",
				nodes.Format(e.Unit, e.Needed, math.Ceil), e.Name, quota.Name, nodes.Format(e.Unit, e.Hard, math.Floor))
		}
		for _, role := range s.Fit().Roles {
			if excess, over := held.OfPod(role); over {
				errs = append(errs, clusterFault(role.SpecPath(), "one pod"+describe(excess)))
			}
		}
		if len(errs) > before {
			continue
		}
		for _, g := range s.Fit().Gangs {
			if excess, over := held.OfGang(g); over {
				errs = append(errs, clusterFault(countPathOf(g.LargestFirst()[0].Source), "the "+g.Noun+describe(excess)+wayOut(g)))
			}
		}
	}
	return errs
}
