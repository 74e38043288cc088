package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
)

var nameHeadroomRule = validation.Rule{
	ID: "name-headroom", Severity: validation.Warning, Check: checkNameHeadroom,
	Summary: "The workload starts, but its name is too long for a rollout, for scaling up, or for whole host names.",
	Remedy:  "Shorten the name to the length that the message gives.",
}

func checkNameHeadroom(s *validation.Subject) field.ErrorList {
	name, room := tightestName(s, true)
	if refused, _ := tightestName(s, false); name == nil || refused != nil {
		return nil
	}
	path, _ := writtenName(s)
	return field.ErrorList{validation.Remark(path, "too long for the %s, so %s; use at most %d characters", name.What, name.Otherwise, room)}
}
