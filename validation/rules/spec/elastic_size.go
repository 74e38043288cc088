package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var elasticSizeRule = validation.Rule{
	ID: "elastic-size", Severity: validation.Warning, Check: checkElasticSize,
	Summary: "More pods start than the elastic range takes, or a range that may go unused is unsound.",
	Remedy:  "Set both bounds, and count every role's pods in them.",
}

func checkElasticSize(s *validation.Subject) field.ErrorList {
	elastic := s.Elastic
	if err := unmeetableRange(s); err != nil && !rangeBinds(s) {
		return field.ErrorList{err}
	} else if err != nil || elastic == nil || !rangeBinds(s) {
		return nil
	}
	pods := s.Groups[0].Size()
	switch {
	case pods <= elastic.Max:
		return nil
	case elastic.MaxPath == elastic.Path:
		return field.ErrorList{validation.Remark(elastic.Path.Field(),
			"without bounds it counts only the workers, so one of the %d pods is left out of the rendezvous; set maxReplicas", pods)}
	default:
		return field.ErrorList{validation.Remark(elastic.MaxPath.Field(),
			"the rendezvous takes at most %d of the %d pods, and the rest wait; raise this or remove replicas", elastic.Max, pods)}
	}
}
