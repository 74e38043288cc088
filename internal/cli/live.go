package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/parallel"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/workload"
)

// checkLive judges the workloads of a cluster as they are stored.
func (o *checkOptions) checkLive(ctx context.Context, b *batch) error {
	reader, err := o.connection.connect(b)
	if err != nil {
		return err
	}
	if err := reader.Discover(); err != nil {
		return err
	}
	scope, namespaces := metav1.NamespaceAll, sets.New[string]()
	if !o.allNamespaces {
		scope = b.options.namespace
		namespaces.Insert(scope)
	}
	fleet, err := reader.Survey(scope).Fleet(ctx, "")
	if err != nil {
		return err
	}
	for _, gap := range fleet.Gaps {
		b.unreadable(manifest.Position{}, fmt.Sprintf("could not check %s: %s", gap.Resource, cmp.Or(gap.Error, "you may not list them")))
	}
	for _, w := range fleet.Workloads {
		namespaces.Insert(w.Meta.Namespace)
	}
	if err := b.readCluster(ctx, reader, sets.List(namespaces)); err != nil {
		return err
	}
	b.report.Summary.Workloads, b.report.Summary.Namespaces = len(fleet.Workloads), new(namespaces.Len())
	return b.judgeStored(ctx, fleet.Workloads)
}

func (b *batch) judgeStored(ctx context.Context, workloads []*workload.Workload) error {
	policies, err := b.policySet()
	if err != nil {
		return err
	}
	slices.SortFunc(workloads, func(x, y *workload.Workload) int {
		return cmp.Or(cmp.Compare(x.Meta.Namespace, y.Meta.Namespace), cmp.Compare(x.Kind.DisplayName(), y.Kind.DisplayName()), cmp.Compare(x.Meta.Name, y.Meta.Name))
	})
	admitterIn, admitters := b.admitters(policies), map[string]*admission.Admitter{}
	for _, w := range workloads {
		admitters[w.Meta.Namespace] = admitterIn(w.Meta.Namespace)
	}
	judge := func(w *workload.Workload) judgement {
		j := judgement{outcome: admitters[w.Meta.Namespace].Stored(w)}
		j.Subject = report.Subject{Kind: w.Kind.DisplayName(), Namespace: w.Meta.Namespace, Name: w.Meta.Name}
		for _, f := range j.outcome.Findings {
			j.Findings = append(j.Findings, findingOf(f, manifest.Position{}))
		}
		return j
	}
	for j := range b.notingSources(parallel.Map(ctx, slices.Values(workloads), func(w *workload.Workload) int { return len(w.JSON()) }, judge)) {
		b.report.Add(j.Result)
	}
	b.report.CountByRule()
	return nil
}
