// Package admission runs defaulting and validation in the order, and under the policy modes, that the
// webhooks and the command line share. It is pure: facts about the cluster are passed in.
package admission

import (
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

// Catalog is what Muster knows how to judge.
type Catalog struct {
	Kinds *workload.Registry
	Rules validation.RuleSet
}

// Builtin returns the kinds and rules that Muster comes with.
func Builtin() Catalog {
	return Catalog{Kinds: kinds.Builtin(), Rules: rules.Builtin()}
}

// Admitter admits workloads into one namespace, from what is known about it.
type Admitter struct {
	Catalog
	Policies        policy.Set
	NamespaceLabels map[string]string
	// Cluster is nil offline.
	Cluster facts.Cluster
	// Given holds no objects in the webhook, which sees one object at a time.
	Given facts.Given
	// Parents holds stored workloads of the namespace, of which a new one may be a run.
	Parents []*workload.Workload
	// Now says which exceptions still hold. Without it, none does.
	Now time.Time
}

// Mutation is what the mutating step makes of a workload.
type Mutation struct {
	// Result is nil where nothing is to be changed.
	Result   *defaulting.Result
	Findings []validation.Finding
	// Policies are those whose defaults it got.
	Policies policy.Selection
}

// Patch returns the JSON Patch to answer with.
func (m Mutation) Patch() []jsondoc.Operation {
	if m.Result == nil {
		return nil
	}
	return m.Result.Patch()
}

// Predict starts the prediction for a workload in this namespace.
func (a Admitter) Predict(w *workload.Workload) *predict.Workload {
	predicted := predict.In(w, a.Cluster, a.Given)
	predicted.Kinds = a.Kinds
	return predicted
}

// Match returns the policies that match a workload as it is now. Defaults can change which do.
func (a Admitter) Match(w *workload.Workload) policy.Selection {
	return a.Policies.Select(policy.Target{
		Kind: w.Kind.DisplayName(), Labels: w.Labels(), NamespaceLabels: a.NamespaceLabels,
		Namespace: w.Meta.Namespace, Name: w.Name(), Now: a.Now,
		UsesAccelerators: sync.OnceValue(func() bool { return predict.AsksForAccelerators(w) || a.Predict(w).UsesAccelerators() }),
	})
}

// Create defaults a new workload.
func (a Admitter) Create(request defaulting.Request) Mutation {
	w := request.Workload
	if w.Source != nil {
		request.Workload, _ = a.WithSource(w)
		w = request.Workload.Resolve()
	}
	input := validation.Input{Workload: w, Policies: a.Match(w)}
	// Planning one that is too large would take long, and validation has the answer.
	if a.isRun(w) || validation.TooLarge(w, input.Policies) {
		return Mutation{}
	}
	var mutation Mutation
	if input.Policies.Mode() != v1alpha1.ModeAudit {
		mutation = a.conclude(a.plan(request, input.Policies), input)
	}
	if input.Policies.Audits() {
		trial := validation.Input{Workload: w, Policies: input.Policies.Trial()}
		held := unapplied(a.plan(request, trial.Policies), mutation.Result, input.Policies)
		mutation.Findings = append(mutation.Findings, a.Rules.ReportTraced(validation.RuleAudit, trial, held)...)
	}
	return mutation
}

func (a Admitter) plan(request defaulting.Request, policies policy.Selection) defaulting.Result {
	request.DeadlineLimit = policies.DeadlineLimit()
	// Anyone can write an owner reference, so that alone is no way out of a queue that is required.
	request.LeavesQueue = a.Kinds.HasUnknownController(request.Workload) && (a.Given.OwnersQueue != "" || !policies.RequiresQueue())
	request.Confined = a.Cluster != nil && slices.ContainsFunc(a.Cluster.Quotas(request.Workload.Meta.Namespace), func(quota *corev1.ResourceQuota) bool {
		return apiserver.HasScope(quota, corev1.ResourceQuotaScopeCrossNamespacePodAffinity)
	})
	return defaulting.Create(request, new(policies.Defaults()))
}

// Update keeps the additions of a stored workload in place, whatever the policies are now.
func (c Catalog) Update(request defaulting.Request, old *workload.Workload) Mutation {
	return c.conclude(defaulting.Update(request, old), validation.Input{Workload: request.Workload})
}

func (c Catalog) conclude(result defaulting.Result, input validation.Input) Mutation {
	if len(result.TooLarge) > 0 {
		// Where a policy waives this, the workload runs as it would without Muster.
		return Mutation{Findings: c.Rules.ReportTraced(validation.RulePlanSize, input, result.TooLarge)}
	}
	return Mutation{Result: &result, Findings: c.Rules.ReportTraced(validation.RuleDefaultSkipped, input, result.Skipped), Policies: input.Policies}
}

// Validate judges a workload that has been through the mutating step. It fills in the input's policies and facts.
func (a Admitter) Validate(input validation.Input) []validation.Finding {
	if input.Old == nil && a.isRun(input.Workload) {
		return nil
	}
	return a.judge(input, input.Old == nil)
}

// judge gives the verdict of the policies in force, and adds what enforcing the audited ones would.
func (a Admitter) judge(input validation.Input, created bool) []validation.Finding {
	input = a.resolveBoth(input)
	input.Policies, input.Cluster, input.Given, input.NamespaceLabels = a.Match(input.Workload), a.Cluster, a.Given, a.NamespaceLabels
	if input.Old != nil {
		input.OldPolicies = new(a.Match(input.Old))
	}
	var findings []validation.Finding
	if input.Policies.Mode() != v1alpha1.ModeAudit {
		findings = a.Rules.CheckTraced(input)
	}
	if input.Policies.Audits() {
		findings = withTrial(findings, a.Rules.CheckTraced(a.onTrial(input, created)))
	}
	return findings
}

// Outcome is all that creating a workload would come to.
type Outcome struct {
	// Workload is the workload as it would be stored, joined with its delegate unless that is guessed.
	Workload *workload.Workload
	// Additions are to the workload itself, and Delegated to its delegate.
	Additions, Delegated []plan.Addition
	Findings             []validation.Finding
	// Policies are those whose defaults it gets.
	Policies policy.Selection
}

// Offline takes a workload, as the user wrote it, through both steps. The error says that the defaulted object does not decode.
func (a Admitter) Offline(w *workload.Workload) (outcome Outcome, err error) {
	w, _ = a.WithSource(w) // The outcome has the reason why there is none.
	mutation := a.Create(defaulting.Request{Workload: w})
	outcome = Outcome{Workload: w, Policies: mutation.Policies}
	if mutation.Result != nil {
		outcome.Additions = mutation.Result.Additions
		if outcome.Workload, err = w.Reread(mutation.Result.Object()); err != nil {
			return Outcome{}, err
		}
	}
	joined, delegated := a.resolve(outcome.Workload)
	if !joined.Guessed {
		outcome.Workload, outcome.Delegated = joined, delegated.Additions
	}
	outcome.Findings = slices.Concat(a.Validate(validation.Input{Workload: joined}), mutation.Findings)
	return outcome, nil
}
