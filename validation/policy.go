package validation

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

// CheckPolicy finds what is wrong with a policy by itself.
func (rules RuleSet) CheckPolicy(p *v1alpha1.WorkloadPolicy, kinds *workload.Registry) field.ErrorList {
	return append(rules.checkPolicyForm(p, kinds), CheckPolicyEffect(p)...)
}

// checkPolicyForm finds the entries that cannot be used. It repeats the schema's checks, since the command
// line has no API server behind it.
func (rules RuleSet) checkPolicyForm(p *v1alpha1.WorkloadPolicy, kinds *workload.Registry) field.ErrorList {
	spec, path := &p.Spec, field.NewPath("spec")
	errs := slices.Concat(
		checkSyntax(field.NewPath("metadata", "name"), p.Name, content.IsDNS1123Subdomain),
		checkPolicyMatch(path.Child("match"), &spec.Match, kinds),
		checkOneOf(path.Child("mode"), spec.Mode, v1alpha1.ModeEnforce, v1alpha1.ModeWarn, v1alpha1.ModeAudit),
		checkPolicyDefaults(path, &spec.Defaults),
		checkPolicyLimits(path.Child("limits"), spec.Limits),
		rules.checkSeverities(path.Child("rules"), spec.Rules),
		checkPolicyValidations(spec),
		rules.checkPolicyExceptions(p),
		checkPolicyStuck(path.Child("stuck"), spec),
	)
	if spec.Match.WorkloadSelector != nil && (spec.Limits != nil || spec.Rules != nil || spec.Mode != "") {
		errs = append(errs, field.Forbidden(path.Child("match", "workloadSelector"),
			"users choose their own labels, so a policy with a workloadSelector may not set limits, rules or mode"))
	}
	return errs
}

func checkPolicyMatch(path *field.Path, match *v1alpha1.Match, registry *workload.Registry) field.ErrorList {
	var errs field.ErrorList
	for i, kind := range match.Kinds {
		if problem := kindNameProblem(kind, registry); problem != "" {
			errs = append(errs, field.Invalid(path.Child("kinds").Index(i), kind, problem))
		}
	}
	var options metavalidation.LabelSelectorValidationOptions
	return slices.Concat(errs,
		metavalidation.ValidateLabelSelector(match.NamespaceSelector, options, path.Child("namespaceSelector")),
		metavalidation.ValidateLabelSelector(match.WorkloadSelector, options, path.Child("workloadSelector")))
}

func kindNameProblem(name string, registry *workload.Registry) string {
	var known []string
	for _, kind := range registry.All() {
		switch known = append(known, kind.DisplayName()); name {
		case kind.DisplayName():
			return ""
		case kind.GroupKind().String():
			return "write this kind as " + kind.DisplayName()
		}
	}
	return fmt.Sprintf("Muster has no such kind; did you mean %s? If not, declare it with --kinds", names.Nearest(name, known))
}

func checkPolicyLimits(path *field.Path, limits *v1alpha1.Limits) field.ErrorList {
	if limits == nil {
		return nil
	}
	errs := slices.Concat(
		checkAtLeast(path.Child("maxPods"), limits.MaxPods, 0),
		checkAtLeast(path.Child("maxActiveDeadlineSeconds"), limits.MaxActiveDeadlineSeconds, 1))
	for _, name := range slices.Sorted(maps.Keys(limits.MaxResources)) {
		at, quantity := path.Child("maxResources").Key(string(name)), limits.MaxResources[name]
		if !isPodResource(name) {
			errs = append(errs, field.Invalid(at, name, "no pod can request this; name a resource such as cpu, memory or nvidia.com/gpu"))
		}
		errs = append(errs, apivalidation.ValidateNonnegativeField(int64(quantity.Sign()), at)...)
	}
	for i, key := range limits.RequiredLabels {
		errs = append(errs, checkSyntax(path.Child("requiredLabels").Index(i), key, content.IsLabelKey)...)
	}
	for i, queue := range limits.AllowedQueues {
		errs = append(errs, checkSyntax(path.Child("allowedQueues").Index(i), queue, content.IsDNS1123Subdomain)...)
	}
	return errs
}

func checkPolicyStuck(path *field.Path, spec *v1alpha1.WorkloadPolicySpec) field.ErrorList {
	if spec.Stuck == nil {
		return nil
	}
	errs := checkOneOf(path.Child("action"), spec.Stuck.Action, v1alpha1.StuckReport, v1alpha1.StuckSuspend)
	if after := spec.Stuck.After; after != nil && after.Duration < time.Second {
		errs = append(errs, field.Invalid(path.Child("after"), after.Duration.String(), "must be 1s or more"))
	}
	if spec.Match.WorkloadSelector != nil {
		errs = append(errs, field.Forbidden(path, "users choose their own labels, so a policy with a workloadSelector may not set stuck"))
	}
	return errs
}

func (rules RuleSet) checkSeverities(path *field.Path, severities map[string]v1alpha1.Severity) field.ErrorList {
	var errs field.ErrorList
	for _, id := range slices.Sorted(maps.Keys(severities)) {
		at := path.Key(id)
		if rule := rules.Named(id); policy.IsValidation(id) {
			errs = append(errs, field.Forbidden(at, "a validation has a severity of its own, and only an exception in its policy can waive it"))
		} else if rule == nil {
			errs = append(errs, field.Invalid(at, id, rules.NoSuchRule(id)))
		} else if rule.Limit != nil {
			errs = append(errs, field.Forbidden(at, "a limit follows the mode of the policy that sets it, and only an exception in that policy can waive it"))
		}
		if allowed := []v1alpha1.Severity{v1alpha1.SeverityError, v1alpha1.SeverityWarning, v1alpha1.SeverityOff}; !slices.Contains(allowed, severities[id]) {
			errs = append(errs, field.NotSupported(at, severities[id], allowed))
		}
	}
	return errs
}

// checkOneOf accepts an unset value.
func checkOneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, value, allowed)}
}

func checkAtLeast[T int32 | int64](path *field.Path, value *T, least T) field.ErrorList {
	if value == nil || *value >= least {
		return nil
	}
	return field.ErrorList{field.Invalid(path, *value, fmt.Sprintf("must be %d or more", least))}
}

func checkSyntax(path *field.Path, value string, problems func(string) []string) field.ErrorList {
	if found := problems(value); len(found) > 0 {
		return field.ErrorList{field.Invalid(path, value, found[0])}
	}
	return nil
}
