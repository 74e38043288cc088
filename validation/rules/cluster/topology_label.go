package cluster

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var topologyLabelRule = validation.Rule{
	ID: "topology-label", Severity: validation.Warning, Check: onNodes(checkTopologyLabel),
	Summary: "No node that could hold a pod has the topology label that places it.",
	Remedy:  "Correct the label's key, or label the nodes.",
}

// A node without it is in no domain, and the scheduler passes over it.
func checkTopologyLabel(s *validation.Subject, result *fit.Result) (errs field.ErrorList) {
	report := func(key string, path *workload.Path, p *fit.Role) {
		if message := missingTopology(result.Nodes, key, p); message != "" {
			errs = append(errs, clusterFault(path, message))
		}
	}
	for _, group := range s.Groups {
		for _, c := range result.TopologyConstraints(group) {
			for _, set := range c.PodSets {
				report(c.Key, c.Path, set.Role)
			}
		}
	}
	for _, p := range result.Roles {
		spec := &p.Source.Template.Spec
		for i, spread := range spec.TopologySpreadConstraints {
			if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
				report(spread.TopologyKey, p.SpecPath().Child("topologySpreadConstraints").Item(i, ""), p)
			}
		}
		if spec.Affinity != nil && spec.Affinity.PodAffinity != nil {
			for _, term := range spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
				report(term.TopologyKey, p.SpecPath().Child("affinity", "podAffinity"), p)
			}
		}
	}
	return validation.FirstPerField(errs)
}

func missingTopology(summary *nodes.Summary, key string, p *fit.Role) string {
	switch labelled := summary.Labelled(key); {
	case p.Open.None() || p.Spec.NodeName != "" || labelled.IntersectionCardinality(p.Open) > 0:
		return ""
	case labelled.None():
		return fmt.Sprintf("no node has the label %q%s", key, likelyMeant(key, summary.Keys()))
	default:
		return fmt.Sprintf("no node that could hold the pods has the label %q", key)
	}
}
