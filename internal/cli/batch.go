package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts/view"
	"github.com/muster-dev/muster/internal/manifest"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/report"
)

// batch is one run of check or render: what was read, what is known of the cluster, and the report so far.
type batch struct {
	options *inputOptions
	report  report.Report

	workloads []candidate
	// strayPolicies came among the workloads, so they are checked and not applied.
	strayPolicies []*manifest.Document

	policies map[string]*v1alpha1.WorkloadPolicy
	// namespaces holds the labels of the namespaces that were read.
	namespaces map[string]labels.Set
	cluster    view.Cluster
}

// readBatch fails only over a policy, since every verdict would be wrong without it. Other input that
// cannot be read goes into the report.
func readBatch(ctx context.Context, options *inputOptions, stdin io.Reader) (*batch, error) {
	b := &batch{options: options, policies: map[string]*v1alpha1.WorkloadPolicy{}, namespaces: map[string]labels.Set{}}
	reader := manifest.Reader{Stdin: stdin, Exclude: options.exclude}
	for _, path := range options.policyPaths {
		if err := b.readPolicies(ctx, reader, path); err != nil {
			return nil, err
		}
	}
	input := reader.Read(ctx, options.paths)
	b.report.Summary.Files, b.report.Summary.Skipped = input.Files, map[string]int{}
	for _, problem := range input.Problems {
		b.unreadable(problem.Position, problem.Message)
	}
	objects := input.Lists
	for _, document := range input.Documents {
		if b.classify(document) {
			objects++
		}
	}
	b.report.Summary.Workloads = len(b.workloads)
	switch {
	case len(b.workloads) > 0 || b.report.Summary.Unreadable > 0:
	case objects == 0 && !options.allowEmpty:
		// This is what a pipe looks like when the command before it has failed.
		b.notice(report.Error, manifest.Position{}, "no workload found, and no other Kubernetes object; pass --allow-empty if that is expected")
	default:
		b.notice(report.Note, manifest.Position{}, "no workload found")
	}
	return b, ctx.Err()
}

func (b *batch) notice(severity report.Severity, at manifest.Position, message string) {
	b.report.Notices = append(b.report.Notices, report.Notice{Severity: severity, File: at.File, Line: at.Line, Column: at.Column, Message: message})
}

func (b *batch) unreadable(at manifest.Position, message string) {
	b.report.Summary.Unreadable++
	b.notice(report.Error, at, message)
}

func (b *batch) namespaceOf(c candidate) string {
	return cmp.Or(c.Namespace, b.options.namespace, metav1.NamespaceDefault)
}

// admit judges every workload on all cores, and adds the results to the report. It calls admitted,
// also on all cores, for each workload that is not refused.
func (b *batch) admit(ctx context.Context, admitted func(i int, subject report.Subject, outcome admission.Outcome)) error {
	b.noteStrayPolicies()
	facts, err := b.facts()
	if err != nil {
		return err
	}
	results := make([]report.Result, len(b.workloads))
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), len(results), func(i int) {
		namespace := b.namespaceOf(b.workloads[i])
		result, outcome := b.workloads[i].judge(namespace, facts[namespace])
		if results[i] = result; admitted != nil && !result.Refused() {
			admitted(i, result.Subject, outcome)
		}
	})
	for _, result := range results {
		b.report.Add(result)
	}
	return ctx.Err()
}

// facts returns what admission would know in each of the workloads' namespaces.
func (b *batch) facts() (map[string]admission.Facts, error) {
	policies, err := policy.NewSet(b.options.gangBackend.value, slices.Collect(maps.Values(b.policies)))
	if err != nil {
		return nil, err
	}
	facts := map[string]admission.Facts{}
	for _, name := range b.namespacesInUse() {
		known, found := b.namespaces[name]
		if !found && len(b.options.namespaceLabels) == 0 && policies.NeedsNamespace() {
			b.notice(report.Note, manifest.Position{}, fmt.Sprintf(
				"a policy selects namespaces by label, and those of %q are not known; pass --namespace-labels or its Namespace", name))
		}
		// Admission sees only enabled namespaces, and the API server labels each with its name.
		given := labels.Set{api.LabelEnabled: "true", corev1.LabelMetadataName: name}
		facts[name] = admission.Facts{
			Policies: policies, Cluster: b.cluster,
			NamespaceLabels: labels.Merge(labels.Merge(known, b.options.namespaceLabels), given),
		}
	}
	return facts, nil
}

func (b *batch) namespacesInUse() []string {
	names := sets.New[string]()
	for _, c := range b.workloads {
		names.Insert(b.namespaceOf(c))
	}
	return sets.List(names)
}

// verdict turns the report into the command's outcome. Not having checked everything outweighs any finding.
func (b *batch) verdict(strict bool) error {
	switch summary := b.report.Summary; {
	case b.report.Noticed(report.Error):
		return errIncomplete
	case summary.Errors > 0, strict && (summary.Warnings > 0 || b.report.Noticed(report.Warning)):
		return errFindings
	}
	return nil
}
