package cluster

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
)

var topologyFitRule = validation.Rule{
	ID: "topology-fit", Severity: validation.Warning, Check: onNodes(checkTopologyFit),
	Summary: "No topology domain could hold a group, or too few could for the gang's groups.",
	Remedy:  "Name a wider topology label, make the groups smaller or fewer, or add nodes.",
}

func checkTopologyFit(_ *validation.Subject, result *fit.Result) (errs field.ErrorList) {
	for _, g := range result.Gangs {
		for _, c := range result.Crowdings(g) {
			message := fmt.Sprintf("the %s has %s; %s domains hold only %.0f%s", g.Noun, words.Count(c.Groups, "group"), c.Key, c.Room, wayOut(g))
			if c.Pods > 0 {
				message = fmt.Sprintf("a group needs %s in one %s; the largest holds %.0f", words.Count(c.Pods, "pod"), c.Key, c.Room)
			}
			errs = append(errs, clusterFault(c.Path, message))
		}
	}
	return validation.FirstPerField(errs)
}
