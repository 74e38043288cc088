// Package admission runs defaulting and validation in the order, and under the policy modes, that the
// webhooks and the command line share. It is pure: facts about the cluster are passed in.
package admission

import (
	"slices"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// Facts are what is known about the cluster that a workload goes to.
type Facts struct {
	Policies        policy.Set
	NamespaceLabels map[string]string
	// Cluster is nil offline.
	Cluster facts.Cluster
	// Given is empty in the webhook, which sees one object at a time.
	Given facts.Given
	// Parents holds stored workloads of the namespace, of which a new one may be a run.
	Parents []*workload.Workload
}

// Mutation is what the mutating step makes of a workload.
type Mutation struct {
	// Result is nil where nothing is to be changed.
	Result   *defaulting.Result
	Findings []validation.Finding
}

// Patch returns the JSON Patch to answer with.
func (m Mutation) Patch() []jsondoc.Operation {
	if m.Result == nil {
		return nil
	}
	return m.Result.Patch()
}

// Create defaults a new workload.
func Create(request defaulting.Request, facts Facts) Mutation {
	if facts.isRun(request.Workload) {
		return Mutation{}
	}
	request.Confined = facts.confines(request.Workload.Meta.Namespace)
	return create(request, facts.Policies.Select(request.Workload, facts.NamespaceLabels))
}

func create(request defaulting.Request, policies policy.Selection) Mutation {
	if validation.TooLarge(request.Workload, policies) {
		return Mutation{} // Planning it would take long, and validation has the answer.
	}
	input := validation.Input{Workload: request.Workload, Policies: policies}
	var mutation Mutation
	if policies.Mode() != v1alpha1.ModeAudit {
		mutation = conclude(defaulting.Create(request, new(policies.InForce().Defaults())), input)
	}
	if policies.Audits() {
		trial := defaulting.Create(request, new(policies.Defaults()))
		mutation.Findings = append(mutation.Findings, validation.Report(validation.RuleAudit, input, unapplied(trial, mutation.Result, policies))...)
	}
	return mutation
}

// Update keeps the additions of a stored workload in place, whatever the policies are now.
func Update(request defaulting.Request, old *workload.Workload) Mutation {
	return conclude(defaulting.Update(request, old), validation.Input{Workload: request.Workload})
}

func conclude(result defaulting.Result, input validation.Input) Mutation {
	if len(result.TooLarge) > 0 {
		// Where a policy waives this, the workload runs as it would without Muster.
		return Mutation{Findings: validation.Report(validation.RulePlanSize, input, result.TooLarge)}
	}
	return Mutation{Result: &result, Findings: validation.Report(validation.RuleDefaultSkipped, input, result.Skipped)}
}

// Validate judges a workload that has been through the mutating step. It fills in the input's policies and facts.
func Validate(input validation.Input, facts Facts) []validation.Finding {
	if input.Old == nil && facts.isRun(input.Workload) {
		return nil
	}
	input.Policies, input.Cluster, input.Given = facts.Policies.Select(input.Workload, facts.NamespaceLabels), facts.Cluster, facts.Given
	return validate(input, true)
}

func validate(input validation.Input, served bool) []validation.Finding {
	if input.Old == nil && input.Policies.Mode() == v1alpha1.ModeAudit && !validation.TooLarge(input.Workload, input.Policies) {
		// An audit tells what enforcing would do, and that would judge the defaulted workload.
		trial := defaulting.Create(defaulting.Request{Workload: input.Workload, Served: served}, new(input.Policies.Defaults()))
		if w, err := input.Workload.Kind.Decode(trial.Object()); err == nil {
			input.Workload = w
		}
	}
	return validation.Check(input)
}

// Outcome is all that creating a workload would come to.
type Outcome struct {
	// Object and Workload are the workload as it would be stored.
	Object    []byte
	Workload  *workload.Workload
	Additions []plan.Addition
	Findings  []validation.Finding
	Policies  policy.Selection
}

// Offline admits a workload as the user wrote it. The error says that the defaulted object does not decode.
func Offline(w *workload.Workload, facts Facts) (outcome Outcome, err error) {
	outcome = Outcome{Object: w.JSON(), Workload: w, Policies: facts.Policies.Select(w, facts.NamespaceLabels)}
	if facts.isRun(w) {
		return outcome, nil
	}
	mutation := create(defaulting.Request{Workload: w, Confined: facts.confines(w.Meta.Namespace)}, outcome.Policies)
	if mutation.Result != nil {
		outcome.Object, outcome.Additions = mutation.Result.Object(), mutation.Result.Additions
		if outcome.Workload, err = w.Kind.Decode(outcome.Object); err != nil {
			return Outcome{}, err
		}
	}
	input := validation.Input{Workload: outcome.Workload, Policies: outcome.Policies, Cluster: facts.Cluster, Given: facts.Given}
	outcome.Findings = slices.Concat(validate(input, false), mutation.Findings)
	return outcome, nil
}
