package spec

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var elasticBoundsRule = validation.Rule{
	ID: "elastic-bounds", Severity: validation.Error, Check: checkElasticBounds,
	Summary: "The elastic range is empty, or its minimum is above the pods that will ever exist.",
	Remedy:  "Keep 1 <= minimum <= pods, and minimum <= maximum.",
}

func checkElasticBounds(s *validation.Subject) field.ErrorList {
	if err := unmeetableRange(s); err != nil && rangeBinds(s) {
		return field.ErrorList{err}
	}
	return nil
}

func unmeetableRange(s *validation.Subject) *field.Error {
	elastic := s.Elastic
	if elastic == nil || elastic.Path == nil {
		return nil
	}
	switch pods := s.Groups[0].Size(); {
	case elastic.Max < 1:
		return field.Invalid(elastic.MaxPath.Field(), elastic.Max, "the range must allow a pod; make this 1 or more")
	case elastic.Min < 1:
		return field.Invalid(elastic.MinPath.Field(), elastic.Min, "the processes need a minimum of 1 or more; raise this")
	case elastic.Min > elastic.Max:
		return field.Invalid(elastic.MinPath.Field(), elastic.Min, fmt.Sprintf("the minimum is above the maximum of %d; lower it, or raise that", elastic.Max))
	case elastic.Min > pods && pods > 0 && !elastic.Autoscaled:
		return field.Invalid(elastic.MinPath.Field(), elastic.Min,
			fmt.Sprintf("the rendezvous waits for %d pods, and the workload has %d; lower this or add replicas", elastic.Min, pods))
	}
	return nil
}

// rangeBinds says whether anything is sure to act on the range. A launcher's own flag beats the controller's variable.
func rangeBinds(s *validation.Subject) bool {
	elastic := s.Elastic
	overrides := func(word string) bool {
		return strings.Contains(word, "--nnodes") || strings.Contains(word, "--standalone")
	}
	for _, role := range s.Roles {
		for _, container := range role.Containers() {
			if slices.ContainsFunc(container.Command, overrides) || slices.ContainsFunc(container.Args, overrides) {
				return elastic.Autoscaled
			}
		}
	}
	return elastic.Binding || elastic.Autoscaled
}
