package validation

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// StoredPolicy is as much of a policy in a cluster as this release can use.
type StoredPolicy struct {
	*v1alpha1.WorkloadPolicy
	// Lost says which entries are left out, and why.
	Lost field.ErrorList
}

// LoadPolicy reads a policy that another release may have accepted. An entry that this one cannot use is left out,
// and the rest holds. The error says that it cannot be told which workloads the policy is for, or how strictly.
func (rules RuleSet) LoadPolicy(data []byte, kinds *workload.Registry) (StoredPolicy, error) {
	var lost field.ErrorList
	for document := jsondoc.New(data); ; {
		p, faults, err := decodeStoredPolicy(document.Bytes())
		if err != nil {
			return StoredPolicy{}, fmt.Errorf("decode the policy: %w", err)
		}
		if faults = append(faults, rules.checkPolicyForm(p, kinds)...); len(faults) == 0 {
			return StoredPolicy{WorkloadPolicy: p, Lost: lost}, nil
		}
		// The last goes first, so that the others keep their indices.
		last := faults[len(faults)-1]
		gone, found := leaveOut(document, last)
		if !found {
			return StoredPolicy{}, last
		}
		lost = slices.Concat(gone, lost)
	}
}

func decodeStoredPolicy(data []byte) (p *v1alpha1.WorkloadPolicy, unknown field.ErrorList, err error) {
	p = &v1alpha1.WorkloadPolicy{}
	if err := jsondoc.Decode(data, p); err != nil {
		return nil, nil, err
	}
	strict, err := kjson.UnmarshalStrict(data, &v1alpha1.WorkloadPolicy{}, kjson.DisallowUnknownFields)
	for _, problem := range strict {
		if at, ok := errors.AsType[kjson.FieldError](problem); ok && strings.HasPrefix(at.FieldPath(), "spec.") {
			unknown = append(unknown, &field.Error{Type: field.ErrorTypeForbidden, Field: at.FieldPath(), Detail: "this release has no such field"})
		}
	}
	return p, unknown, err
}

// policyEntry finds the entry that a field is in: a section, perhaps one of its fields, and perhaps a key or an index.
var policyEntry = regexp.MustCompile(`^spec\.(\w+(?:\.\w+)?)(?:\[(.*?)\])?`)

var exceptionsRule = regexp.MustCompile(`^spec\.exceptions\[\d+\]\.rules\[(\d+)\]$`)

// meaninglessWithout gives, for a setting, the one that makes sense only beside it.
var meaninglessWithout = map[string]string{"gang.backend": "schedulerName", "queue.provider": "name"}

// leaveOut removes the entry that a fault is in, and returns what went. It reports false where the policy would
// then apply more widely or more strictly than its author meant.
func leaveOut(document *jsondoc.Document, fault *field.Error) (field.ErrorList, bool) {
	match := policyEntry.FindStringSubmatch(fault.Field)
	if match == nil {
		return nil, false
	}
	setting, key := match[1], match[2]
	steps := strings.Split("spec."+setting, ".")
	section, inList := steps[1], strings.HasPrefix(string(document.Get(steps)), "[")
	// An empty list of kinds would match all.
	oneOfSeveralKinds := setting == "match.kinds" && document.Has(append(steps, jsondoc.Position+"1"))
	if section == "mode" || section == "match" && !oneOfSeveralKinds {
		return nil, false
	}
	before := len(document.Bytes())
	switch rule := exceptionsRule.FindStringSubmatch(fault.Field); {
	case rule != nil: // The exception keeps its other rules.
		rules := slices.Concat(steps, []string{jsondoc.Position + key, "rules"})
		document.RemoveElement(rules, document.Get(append(rules, jsondoc.Position+rule[1])))
	case match[0] == "spec."+setting:
		document.Remove(steps)
	case inList:
		document.RemoveElement(steps, document.Get(append(steps, jsondoc.Position+key)))
	default:
		document.Remove(append(steps, key))
	}
	gone, removed := field.ErrorList{fault}, len(document.Bytes()) < before
	if name := meaninglessWithout[setting]; name != "" && document.Has([]string{"spec", section, name}) {
		document.Remove([]string{"spec", section, name})
		gone = append(gone, field.Forbidden(field.NewPath("spec", section, name), "it depends on "+setting))
	}
	return gone, removed
}
