package validation

import "k8s.io/apimachinery/pkg/util/validation/field"

// checkNameHeadroom finds a name that lets the workload start, and is too long for what may follow.
func checkNameHeadroom(s *subject) field.ErrorList {
	name, room := tightestName(s, true)
	if refused, _ := tightestName(s, false); name == nil || refused != nil {
		return nil
	}
	path, _ := writtenName(s)
	return field.ErrorList{remark(path, "too long for the %s, so %s; use at most %d characters", name.What, name.Otherwise, room)}
}
