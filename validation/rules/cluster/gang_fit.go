package cluster

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var gangFitRule = validation.Rule{
	ID: "gang-fit", Severity: validation.Warning, Check: onNodes(checkGangFit),
	Summary: "The matching nodes, even if empty, are too few for the pods that must run together.",
	Remedy:  "Ask for fewer or smaller pods, set muster.dev/min-available, turn the gang off, or add nodes.",
}

func checkGangFit(_ *validation.Subject, result *fit.Result) (errs field.ErrorList) {
	for _, g := range result.Gangs {
		if need, room, short := result.Shortfall(g); short {
			errs = append(errs, clusterFault(countPathOf(need.Role), fmt.Sprintf("the %s needs room for %s, but %s can hold only %.0f%s",
				g.Noun, words.Count(need.Pods, "such pod"), words.Count(need.Among.Count(), "suitable node"), room, wayOut(g))))
		}
	}
	return errs
}

// countPathOf returns the field to lower for fewer pods of a role.
func countPathOf(role *workload.Role) *workload.Path {
	if role.Pods == 1 && role.Group.Count > 1 && len(role.Group.Roles) == 1 {
		return role.Group.CountPath
	}
	return role.CountPath
}
