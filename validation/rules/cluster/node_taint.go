package cluster

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/validation"
)

var nodeTaintRule = validation.Rule{
	ID: "node-taint", Severity: validation.Warning, Check: onNodes(checkNodeTaint),
	Summary: "A taint keeps a pod off every node that could hold it.",
	Remedy:  "Add a toleration, or select other nodes.",
}

func checkNodeTaint(_ *validation.Subject, result *fit.Result) (errs field.ErrorList) {
	for _, p := range result.Roles {
		candidates := p.Large
		if candidates.None() {
			candidates = p.Matching // The pod is too large as well, and the user should hear of both.
		}
		if p.Open.Any() || candidates.None() || result.Nodes.Where(candidates, p.Tolerates).Any() {
			continue
		}
		taint, blocked := commonestTaint(result.Nodes, p, candidates)
		message := fmt.Sprintf("the taint %s blocks every suitable node; add a toleration", taint)
		if blocked < candidates.Count() {
			message = fmt.Sprintf("taints such as %s block every suitable node; add a toleration", taint)
		}
		errs = append(errs, clusterFault(p.SpecPath(), message))
	}
	return errs
}

func commonestTaint(summary *nodes.Summary, p *fit.Role, among *nodes.Set) (commonest string, blocked uint) {
	counts := map[string]uint{}
	for _, shape := range summary.Shapes(among) {
		taint, _ := shape.BlockingTaint(&p.Spec)
		text := taint.ToString()
		if counts[text] += shape.Nodes.IntersectionCardinality(among); counts[text] > counts[commonest] {
			commonest = text
		}
	}
	return commonest, counts[commonest]
}
