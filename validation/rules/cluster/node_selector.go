package cluster

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/validation"
)

var nodeSelectorRule = validation.Rule{
	ID: "node-selector", Severity: validation.Warning, Check: onNodes(checkNodeSelector),
	Summary: "No node matches a pod's node name, node selector and required node affinity.",
	Remedy:  "Correct the selector, or add such nodes.",
}

func checkNodeSelector(_ *validation.Subject, result *fit.Result) (errs field.ErrorList) {
	for _, p := range result.Roles {
		if p.Matching.None() {
			errs = append(errs, unmatchedPart(result.Nodes, p))
		}
	}
	return errs
}

// unmatchedPart blames the first part of a selection that matches no node even by itself.
func unmatchedPart(summary *nodes.Summary, p *fit.Role) *field.Error {
	spec := &p.Spec
	unmatched := func(part *corev1.PodSpec) bool { return summary.Matching(part).None() }
	if unmatched(&corev1.PodSpec{NodeName: spec.NodeName}) {
		return clusterFault(p.SpecPath().Child("nodeName"), fmt.Sprintf("no node is named %q", spec.NodeName))
	}
	for _, key := range slices.Sorted(maps.Keys(spec.NodeSelector)) {
		if !unmatched(&corev1.PodSpec{NodeSelector: map[string]string{key: spec.NodeSelector[key]}}) {
			continue
		}
		message := fmt.Sprintf("no node has the label %q", key+"="+spec.NodeSelector[key])
		if _, written := p.Source.Template.Spec.NodeSelector[key]; !written {
			return clusterFault(p.SpecPath(), message+", which is added to the pod's selector")
		}
		return clusterFault(p.SpecPath().Child("nodeSelector"), message)
	}
	if unmatched(&corev1.PodSpec{Affinity: spec.Affinity}) {
		return clusterFault(p.SpecPath().Child("affinity", "nodeAffinity"), "no node matches any of the required terms")
	}
	return clusterFault(p.SpecPath(), "each of the pod's node selectors matches some node, but no node matches them all")
}
