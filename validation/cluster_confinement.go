package validation

import (
	"cmp"
	"slices"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// confinement keeps some of a group's pods within one value of a node label.
type confinement struct {
	key   string
	path  *workload.Path
	parts []cohortPart
	// most is how many of the pods share a value, where they are divided among several. Zero means all.
	most int64
	// exclusive says that no other confined group shares the value.
	exclusive bool
}

// confinements returns what Muster, the kind's controller and Kueue ask of one group's placement.
func (o *outlook) confinements(s *subject, group *workload.Group) []confinement {
	parts := o.partsOf(s, group)
	if len(parts) == 0 {
		return nil
	}
	annotated := func(key string) *workload.Path {
		_, path, _ := s.Annotation(key)
		return path
	}
	planned := cmp.Or(s.plan(parts[0].role), &plan.Plan{})
	all := []confinement{
		{key: planned.ExclusiveTopology, path: annotated(api.AnnotationExclusiveTopology), parts: parts, exclusive: true},
		{key: planned.SameTopology, path: annotated(api.AnnotationSameTopology), parts: parts},
	}
	if !parts[0].assigned {
		all = append(all, confinement{key: group.OwnPlacement, path: workload.NewPath("metadata", "annotations"), parts: parts, exclusive: true, most: s.SubgroupSize})
	}
	for i, part := range parts {
		all = append(all, confinement{
			key:   part.role.Template.Annotations[kueue.RequiredTopologyAnnotation],
			path:  part.role.TemplatePath.Child("metadata", "annotations").Key(kueue.RequiredTopologyAnnotation),
			parts: parts[i : i+1],
		})
	}
	all = append(all, sliceConfinements(s, parts)...)
	return slices.DeleteFunc(all, func(c confinement) bool { return c.key == "" })
}

// sliceConfinements keeps each multi-host TPU slice on a node pool of its own, where Muster does.
func sliceConfinements(s *subject, parts []cohortPart) []confinement {
	var all []confinement
	bySlice := map[string]int{}
	for _, part := range parts {
		p := s.plan(part.role)
		if p == nil || p.TPU == nil || !p.TPU.Exclusive {
			continue
		}
		if _, found := bySlice[p.TPU.Slice]; !found {
			bySlice[p.TPU.Slice] = len(all)
			all = append(all, confinement{key: tpu.NodePoolLabel, path: part.specPath(), exclusive: true, most: p.TPU.Hosts})
		}
		slice := &all[bySlice[p.TPU.Slice]]
		slice.parts = append(slice.parts, part)
	}
	return all
}
