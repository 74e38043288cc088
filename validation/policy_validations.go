package validation

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/expression"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/policy"
)

// The schema has the same bounds.
const (
	mostValidations   = 256
	longestExpression = 16384
	longestText       = 1024
)

var validationsPath, exceptionsPath = field.NewPath("spec", "validations"), field.NewPath("spec", "exceptions")

func checkPolicyValidations(spec *v1alpha1.WorkloadPolicySpec) (errs field.ErrorList) {
	if len(spec.Validations) > mostValidations {
		return field.ErrorList{field.TooMany(validationsPath, len(spec.Validations), mostValidations)}
	}
	if spec.Match.WorkloadSelector != nil && len(spec.Validations) > 0 {
		errs = append(errs, field.Forbidden(validationsPath, "users choose their own labels, so a policy with a workloadSelector may not set validations"))
	}
	taken := sets.New[string]()
	for i, v := range spec.Validations {
		at := validationsPath.Index(i)
		if taken.Has(v.Name) {
			errs = append(errs, field.Duplicate(at.Child("name"), v.Name))
		}
		taken.Insert(v.Name)
		errs = slices.Concat(errs,
			checkSyntax(at.Child("name"), v.Name, content.IsDNS1123Label),
			checkExpression(at, v),
			checkLength(at.Child("message"), v.Message, longestText),
			checkOneOf(at.Child("severity"), v.Severity, Error, Warning))
	}
	return errs
}

func checkExpression(path *field.Path, v v1alpha1.Validation) field.ErrorList {
	at := path.Child("expression")
	if errs := slices.Concat(
		checkOneOf(path.Child("forEach"), v.ForEach, v1alpha1.ScopeWorkload, v1alpha1.ScopeRole, v1alpha1.ScopeContainer),
		checkLength(at, v.Expression, longestExpression),
		checkPresent(at, v.Expression, "write what must be true, in CEL"),
	); len(errs) > 0 {
		return errs
	}
	if _, err := expression.Compile(v.Expression, v.ForEach); err != nil {
		return field.ErrorList{Remark(at, "in %s, %v", Excerpt(v.Name), err)}
	}
	return nil
}

func (rules RuleSet) checkPolicyExceptions(p *v1alpha1.WorkloadPolicy) (errs field.ErrorList) {
	if p.Spec.Match.WorkloadSelector != nil && len(p.Spec.Exceptions) > 0 {
		errs = append(errs, field.Forbidden(exceptionsPath, "users choose their own labels, so a policy with a workloadSelector may not set exceptions"))
	}
	for i, e := range p.Spec.Exceptions {
		at := exceptionsPath.Index(i)
		if len(e.Rules) == 0 {
			errs = append(errs, field.Required(at.Child("rules"), "name what it waives"))
		}
		for j, rule := range e.Rules {
			if slices.Contains(e.Rules[:j], rule) {
				errs = append(errs, field.Duplicate(at.Child("rules").Index(j), rule))
			} else if problem := rules.whyNoException(p, rule); problem != "" {
				errs = append(errs, field.Invalid(at.Child("rules").Index(j), rule, problem))
			}
		}
		if e.Expires.IsZero() {
			errs = append(errs, field.Required(at.Child("expires"), `each exception ends; write a time such as "2027-02-01T00:00:00Z"`))
		}
		errs = append(errs, FirstPerField(slices.Concat(
			checkPresent(at.Child("namespace"), e.Namespace, "each exception is for one namespace"),
			checkSyntax(at.Child("namespace"), e.Namespace, content.IsDNS1123Label),
			checkSyntax(at.Child("name"), e.Name, isNamePattern),
			checkPresent(at.Child("reason"), e.Reason, "say why it is granted"),
			checkLength(at.Child("reason"), e.Reason, longestText)))...)
	}
	return errs
}

// whyNoException says why a policy cannot waive a rule, if it cannot.
func (rules RuleSet) whyNoException(p *v1alpha1.WorkloadPolicy, name string) string {
	id, own := policy.RuleID(p.Name, &p.Spec, name), []string{}
	for _, v := range p.Spec.Validations {
		if own = append(own, v.Name); id == p.Name+"/"+v.Name {
			return ""
		}
	}
	switch rule := rules.Named(id); {
	case policy.IsValidation(id) && !strings.HasPrefix(id, p.Name+"/"):
		return "an exception waives only its own policy's validations"
	case rule == nil:
		return fmt.Sprintf("neither this policy nor Muster has such a rule; did you mean %s?", names.Nearest(name, append(own, rules.IDs()...)))
	case rule.Limit != nil && p.Spec.Limits == nil:
		return "an exception waives only its own policy's limits, and this one has none"
	case id == RuleMalformed:
		return "the API server itself refuses such an object"
	}
	return ""
}

// isNamePattern also catches most regular expressions, which would match nothing.
func isNamePattern(pattern string) []string {
	if pattern == "" || len(content.IsDNS1123Subdomain(strings.NewReplacer("*", "x", "?", "x").Replace(pattern))) == 0 {
		return nil
	}
	return []string{"must be a workload's name, in which * stands for any text and ? for one character"}
}

// ExpiredExceptions finds those that have ended. That is no error: the file that they came in must still apply.
func ExpiredExceptions(p *v1alpha1.WorkloadPolicy, now time.Time) (errs field.ErrorList) {
	for i := range p.Spec.Exceptions {
		if e := &p.Spec.Exceptions[i]; policy.Expired(e, now) {
			errs = append(errs, Remark(exceptionsPath.Index(i).Child("expires"), "the exception ended at %s; remove or extend it", e.Expires.UTC().Format(time.RFC3339)))
		}
	}
	return errs
}

func checkPresent(path *field.Path, text, remedy string) field.ErrorList {
	if strings.TrimSpace(text) != "" {
		return nil
	}
	return field.ErrorList{field.Required(path, remedy)}
}

func checkLength(path *field.Path, text string, longest int) field.ErrorList {
	if utf8.RuneCountInString(text) <= longest {
		return nil
	}
	return field.ErrorList{field.TooLongCharacters(path, text, longest)}
}
