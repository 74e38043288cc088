package validation

import "k8s.io/apimachinery/pkg/util/validation/field"

// checkElasticSize finds an elastic range that does not suit the pods, although some of them may run.
func checkElasticSize(s *subject) field.ErrorList {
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
		return field.ErrorList{remark(elastic.Path.Field(),
			"without bounds it counts only the workers, so one of the %d pods is left out of the rendezvous; set maxReplicas", pods)}
	default:
		return field.ErrorList{remark(elastic.MaxPath.Field(),
			"the rendezvous takes at most %d of the %d pods, and the rest wait; raise this or remove replicas", elastic.Max, pods)}
	}
}
