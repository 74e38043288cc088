package validation

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
)

// checkNodeSelector finds pods that select no node.
func checkNodeSelector(_ *subject, o *outlook) (errs field.ErrorList) {
	for _, p := range o.prospects {
		if p.matching.None() {
			errs = append(errs, unmatchedPart(o.nodes, p))
		}
	}
	return errs
}

// unmatchedPart blames the first part of a selection that matches no node even by itself.
func unmatchedPart(summary *nodes.Summary, p *prospect) *field.Error {
	spec := &p.pod.Spec
	unmatched := func(part *corev1.PodSpec) bool { return summary.Matching(part).None() }
	if unmatched(&corev1.PodSpec{NodeName: spec.NodeName}) {
		return clusterFault(p.specPath().Child("nodeName"), fmt.Sprintf("no node is named %q", spec.NodeName))
	}
	for _, key := range slices.Sorted(maps.Keys(spec.NodeSelector)) {
		if !unmatched(&corev1.PodSpec{NodeSelector: map[string]string{key: spec.NodeSelector[key]}}) {
			continue
		}
		message := fmt.Sprintf("no node has the label %q", key+"="+spec.NodeSelector[key])
		if _, written := p.role.Template.Spec.NodeSelector[key]; !written {
			return clusterFault(p.specPath(), message+", which is added to the pod's selector")
		}
		return clusterFault(p.specPath().Child("nodeSelector"), message)
	}
	if unmatched(&corev1.PodSpec{Affinity: spec.Affinity}) {
		return clusterFault(p.specPath().Child("affinity", "nodeAffinity"), "no node matches any of the required terms")
	}
	return clusterFault(p.specPath(), "each of the pod's node selectors matches some node, but no node matches them all")
}
