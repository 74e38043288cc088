package cli

import (
	"cmp"
	"context"
	"io"
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/parallel"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/policy"
)

// batch is one run of check, render or test: the input, what is known of the cluster, and the report so far.
type batch struct {
	options *inputOptions
	report  report.Report
	// audits says that workloads from a cluster are judged as they are.
	audits bool
	// keepsOutcomes says that findings are not enough. An outcome is many times its document's size.
	keepsOutcomes bool

	input *manifest.Stream
	// strayPolicies came among the workloads, so they are checked and not applied.
	strayPolicies []*manifest.Document
	// unsupported holds the kinds that were skipped, and may make pods.
	unsupported sets.Set[string]

	policies map[string]*v1alpha1.WorkloadPolicy
	// policyFiles holds the documents of those that --policy brought.
	policyFiles []*manifest.Document
	// namespaces holds the labels of the namespaces that were read.
	namespaces map[string]labels.Set
	given      []givenFact
	named      []*unstructured.Unstructured
	parents    map[types.NamespacedName]*parent
	cluster    facts.Cluster
}

// openBatch reads the policies and the facts. It fails only over an option or a policy, since every verdict
// would be wrong without it. Other input that cannot be read goes into the report.
func openBatch(ctx context.Context, options *inputOptions, args []string, stdin io.Reader) (*batch, error) {
	b, err := newBatch(ctx, options, args, stdin)
	if err != nil {
		return nil, err
	}
	b.readFacts(ctx)
	b.readParents(ctx)
	return b, ctx.Err()
}

// newBatch reads the policies, and finds the files.
func newBatch(ctx context.Context, options *inputOptions, args []string, stdin io.Reader) (*batch, error) {
	if err := options.complete(args); err != nil {
		return nil, err
	}
	paceCollector()
	b := &batch{options: options, policies: map[string]*v1alpha1.WorkloadPolicy{}, namespaces: map[string]labels.Set{}, unsupported: sets.New[string]()}
	reader := manifest.Reader{Stdin: stdin, Exclude: options.exclude}
	for _, path := range options.policyPaths {
		if err := b.readPolicies(ctx, reader, path); err != nil {
			return nil, err
		}
	}
	reader.SkipPatches = true
	b.input = reader.Open(ctx, options.paths)
	b.report.Summary.Files, b.report.Summary.Skipped = b.input.Files, map[string]int{}
	if b.input.Patches > 0 {
		b.report.Summary.Skipped["kustomize patch"] = b.input.Patches
	}
	return b, nil
}

func (b *batch) notice(severity report.Severity, at manifest.Position, message string) {
	b.report.Notices = append(b.report.Notices, report.Notice{Severity: severity, File: at.File, Line: at.Line, Column: at.Column, Message: message})
}

func (b *batch) unreadable(at manifest.Position, message string) {
	b.report.Summary.Unreadable++
	b.notice(report.Error, at, message)
}

func (b *batch) orDefault(namespace string) string {
	return cmp.Or(namespace, b.options.namespace, metav1.NamespaceDefault)
}

// judgement is what admission makes of one workload.
type judgement struct {
	report.Result
	lackOfSource report.Notice
	outcome      admission.Outcome
	admitter     *admission.Admitter
}

// judgements goes through the input on all cores, and adds all but the results to the report.
func (b *batch) judgements(ctx context.Context) (iter.Seq[judgement], error) {
	policies, err := b.policySet()
	if err != nil {
		return nil, err
	}
	return b.notingSources(parallel.Map(ctx, b.candidates(ctx, policies), func(c candidate) int { return len(c.JSON) }, func(c candidate) judgement {
		result, outcome := c.judge()
		j := judgement{Result: result, admitter: c.admitter}
		j.lackOfSource.Severity, j.lackOfSource.Message = lackOfSource(outcome.Workload)
		if b.keepsOutcomes {
			j.outcome = outcome
		}
		return j
	})), nil
}

func (b *batch) candidates(ctx context.Context, policies policy.Set) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		admitterIn, objects := b.admitters(policies), b.input.Patches
		for part := range b.input.All(ctx) {
			for _, problem := range part.Problems {
				b.unreadable(problem.Position, problem.Message)
			}
			objects += part.Lists
			for _, d := range part.Documents {
				if kind := b.kindToJudge(d); kind != nil {
					b.report.Summary.Workloads++
					namespace := b.orDefault(d.Namespace)
					if !yield(candidate{Document: d, kind: kind, namespace: namespace, admitter: admitterIn(namespace), audits: b.audits}) {
						return
					}
				} else if b.classify(d) {
					objects++
				}
			}
		}
		b.noteUnsupported()
		b.noteNoWorkload(objects)
		b.noteStrayPolicies()
	}
}

func (b *batch) noteNoWorkload(otherObjects int) {
	switch {
	case b.report.Summary.Workloads > 0 || b.report.Summary.Unreadable > 0:
	case otherObjects == 0 && !b.options.allowEmpty:
		// This is what a pipe looks like when the command before it has failed.
		b.notice(report.Error, manifest.Position{}, "no workload found, and no other Kubernetes object; pass --allow-empty if that is expected")
	default:
		b.notice(report.Note, manifest.Position{}, "no workload found")
	}
}

// namespacesInUse parses the whole input once more.
func (b *batch) namespacesInUse(ctx context.Context) []string {
	names := sets.New[string]()
	for part := range b.input.All(ctx) {
		for _, d := range part.Documents {
			if b.kindToJudge(d) != nil {
				names.Insert(b.orDefault(d.Namespace))
			}
		}
	}
	return sets.List(names)
}

// exitStatus turns the report into the command's outcome. Not having checked everything outweighs any finding.
func (b *batch) exitStatus(strict bool) error {
	switch summary := b.report.Summary; {
	case b.report.Noticed(report.Error):
		return errIncomplete
	case summary.Errors > 0, strict && (summary.Warnings > 0 || b.report.Noticed(report.Warning)):
		return errFindings
	}
	return nil
}
