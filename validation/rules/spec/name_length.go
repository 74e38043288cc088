package spec

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload/constraint"
)

var nameLengthRule = validation.Rule{
	ID: "name-length", Severity: validation.Error, Check: checkNameLength,
	Summary: "A Job, pod, host, Service or claim name, or a label, that is derived from the name would be too long.",
	Remedy:  "Shorten `name` or `generateName` to the length that the message gives.",
}

func checkNameLength(s *validation.Subject) field.ErrorList {
	name, room := tightestName(s, false)
	if name == nil {
		return nil
	}
	cause := fmt.Sprintf("makes the %s %d characters long, and the limit is %d", name.What, len(name.Longest), name.Limit)
	if name.Longest != s.Name() && len(name.Longest) < 2*name.Limit {
		cause = fmt.Sprintf("makes the %s %q, which has %d characters, and the limit is %d", name.What, name.Longest, len(name.Longest), name.Limit)
	}
	if room < 1 && name.Part != nil {
		return field.ErrorList{validation.Remark(name.Part, "%s; shorten this, and the workload's name", cause)}
	}
	path, written := writtenName(s)
	return field.ErrorList{field.Invalid(path, written, fmt.Sprintf("%s; it may have at most %d characters, and has %d", cause, room, len(written)))}
}

// tightestName returns the derived name that is furthest over its limit, if any is, and how long the
// name or prefix that the user wrote may be.
func tightestName(s *validation.Subject, loose bool) (tightest *constraint.Name, room int) {
	derived := s.Demands().Names
	for i, name := range derived {
		excess := len(name.Longest) - name.Limit
		if excess <= 0 || loose != (name.Otherwise != "") {
			continue
		}
		if fits := len(s.Name()) - (excess+name.Uses-1)/name.Uses; tightest == nil || fits < room {
			tightest, room = &derived[i], fits
		}
	}
	if tightest == nil {
		return nil, 0
	}
	if _, written := writtenName(s); written != s.Name() {
		room -= generatedLength
	}
	return tightest, room
}
