package admission

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// Report turns what was found outside admission, such as a file's unknown fields, into findings of a rule.
func (a Admitter) Report(rule string, w *workload.Workload, errs field.ErrorList) []validation.Finding {
	if len(errs) == 0 {
		return nil
	}
	input := validation.Input{Workload: w, Policies: a.Match(w)}
	return withTrial(a.Rules.Report(rule, input, errs), a.Rules.Report(rule, a.onTrial(input, false), errs))
}

// onTrial returns the input as it would be if the audited policies were in force. Only a new workload would get their defaults.
func (a Admitter) onTrial(input validation.Input, created bool) validation.Input {
	input.Policies = input.Policies.Trial()
	if input.OldPolicies != nil {
		input.OldPolicies = new(input.OldPolicies.Trial())
	}
	if created && !validation.TooLarge(input.Workload, input.Policies) {
		defaulted := a.plan(defaulting.Request{Workload: input.Workload.Bare(), Served: input.Accepted}, input.Policies)
		if w, err := input.Workload.Bare().Reread(defaulted.Object()); err == nil {
			input.Workload, _ = a.resolve(w)
		}
	}
	return input
}

// withTrial adds the findings that only the trial has.
func withTrial(findings, trial []validation.Finding) []validation.Finding {
	known := sets.New[string]()
	for _, f := range findings {
		known.Insert(f.String())
	}
	return append(findings, slices.DeleteFunc(trial, func(f validation.Finding) bool { return known.Has(f.String()) })...)
}

// podTimeSettings reach pods through the plan, and so appear in no addition of their own.
var podTimeSettings = []string{
	"pod.tolerations", "pod.imagePullSecrets", "pod.volumes", "pod.initContainers", "pod.sharedMemory",
	"container.env", "container.volumeMounts", "container.downwardEnv",
}

// unapplied describes what a trial with the audited policies adds beyond what was applied, if anything was.
func unapplied(trial defaulting.Result, applied *defaulting.Result, policies policy.Selection) field.ErrorList {
	done, inForce := sets.New[string](), map[string]string{}
	if applied != nil {
		inForce = policies.Sources()
		for _, a := range slices.Concat(applied.Additions, applied.Delegated) {
			done.Insert(a.Key() + string(a.Value))
		}
	}
	var errs field.ErrorList
	for _, a := range slices.Concat(trial.Additions, trial.Delegated) {
		own := slices.Contains([]string{api.LabelManaged, api.AnnotationPlan}, a.Path[len(a.Path)-1])
		if !own && !done.Has(a.Key()+string(a.Value)) {
			errs = append(errs, &field.Error{Type: field.ErrorTypeForbidden, Field: a.Field, Detail: "would be set to " + string(a.Value)})
		}
	}
	var settings []string
	for setting, source := range policies.Trial().Sources() {
		if name, _, _ := strings.Cut(setting, "["); inForce[setting] != source && slices.Contains(podTimeSettings, name) {
			settings = append(settings, setting)
		}
	}
	if len(settings) > 0 {
		slices.Sort(settings)
		errs = append(errs, field.Forbidden(field.NewPath("spec"), "pods would get the policy's "+strings.Join(settings, ", ")))
	}
	return errs
}
