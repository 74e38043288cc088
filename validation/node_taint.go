package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
)

// checkNodeTaint finds pods that taints keep off every node that would otherwise do.
func checkNodeTaint(_ *subject, o *outlook) (errs field.ErrorList) {
	for _, p := range o.prospects {
		candidates := p.large
		if candidates.None() {
			candidates = p.matching // The pod is too large as well, and the user should hear of both.
		}
		if candidates.None() || o.nodes.Where(candidates, p.tolerates).Any() {
			continue
		}
		taint, blocked := commonestTaint(o.nodes, p, candidates)
		message := fmt.Sprintf("the taint %s blocks every suitable node; add a toleration", taint)
		if blocked < candidates.Count() {
			message = fmt.Sprintf("taints such as %s block every suitable node; add a toleration", taint)
		}
		errs = append(errs, clusterFault(p.specPath(), message))
	}
	return errs
}

func commonestTaint(summary *nodes.Summary, p *prospect, among *nodes.Set) (commonest string, blocked uint) {
	counts := map[string]uint{}
	for _, shape := range summary.Shapes(among) {
		taint, _ := shape.BlockingTaint(&p.pod.Spec)
		text := taint.ToString()
		if counts[text] += shape.Nodes.IntersectionCardinality(among); counts[text] > counts[commonest] {
			commonest = text
		}
	}
	return commonest, counts[commonest]
}
