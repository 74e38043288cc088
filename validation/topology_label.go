package validation

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/workload"
)

// checkTopologyLabel finds placement by a label that the nodes lack. A node without it is in no domain,
// and the scheduler passes over it.
func checkTopologyLabel(s *subject, o *outlook) (errs field.ErrorList) {
	report := func(key string, path *workload.Path, p *prospect) {
		if message := missingTopology(o.nodes, key, p); message != "" {
			errs = appendOncePerField(errs, clusterFault(path, message))
		}
	}
	for _, group := range s.Groups {
		for _, c := range o.confinements(s, group) {
			for _, part := range c.parts {
				report(c.key, c.path, part.prospect)
			}
		}
	}
	for _, p := range o.prospects {
		spec := &p.role.Template.Spec
		for i, spread := range spec.TopologySpreadConstraints {
			if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
				report(spread.TopologyKey, p.specPath().Child("topologySpreadConstraints").Item(i, ""), p)
			}
		}
		if spec.Affinity != nil && spec.Affinity.PodAffinity != nil {
			for _, term := range spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
				report(term.TopologyKey, p.specPath().Child("affinity", "podAffinity"), p)
			}
		}
	}
	return errs
}

func missingTopology(summary *nodes.Summary, key string, p *prospect) string {
	switch labelled := summary.Labelled(key); {
	case p.open.None() || p.pod.Spec.NodeName != "" || labelled.IntersectionCardinality(p.open) > 0:
		return ""
	case labelled.None():
		return fmt.Sprintf("no node has the label %q%s", key, likelyMeant(key, summary.Keys()))
	default:
		return fmt.Sprintf("no node that could hold the pods has the label %q", key)
	}
}

// appendOncePerField keeps one annotation from being reported for each of its groups.
func appendOncePerField(errs field.ErrorList, err *field.Error) field.ErrorList {
	if slices.ContainsFunc(errs, func(e *field.Error) bool { return e.Field == err.Field }) {
		return errs
	}
	return append(errs, err)
}
