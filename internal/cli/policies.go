package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload/declared"
)

// readPolicies reads one path of --policy. Objects of factKinds in it count, and other kinds are passed over.
func (b *batch) readPolicies(ctx context.Context, reader manifest.Reader, path string) error {
	input := reader.Read(ctx, []string{path})
	if len(input.Problems) > 0 {
		return readError("policy", input.Problems[0].Position, input.Problems[0].Message)
	}
	before := len(b.policies)
	for _, d := range input.Documents {
		switch gvk := d.GroupVersionKind(); {
		case gvk == policyKind:
			if err := b.addPolicy(d); err != nil {
				return err
			}
		case factKinds[gvk] != nil:
			factKinds[gvk](b, d)
		case gvk == declared.DocumentKind:
		case gvk.Group == policyKind.Group || manifest.Resembles(d.Kind, policyKind.Kind):
			return readError("policy", d.Layout().Find("apiVersion"),
				fmt.Sprintf("a policy has the apiVersion %s and the kind %s", policyKind.GroupVersion(), policyKind.Kind))
		}
	}
	if len(b.policies) == before && input.Lists == 0 {
		return readError("policy", manifest.Position{File: path}, "it holds no "+policyKind.Kind)
	}
	return nil
}

func (b *batch) addPolicy(d *manifest.Document) error {
	p, errs := b.decodePolicy(d)
	if len(errs) > 0 {
		return firstFault("policy", d, errs)
	}
	if b.policies[p.Name] != nil {
		return readError("policy", d.Layout().Find("metadata.name"), fmt.Sprintf("another policy has the name %q too", p.Name))
	}
	b.policies[p.Name], b.policyFiles = p, append(b.policyFiles, d)
	return nil
}

func (b *batch) policySet() (policy.Set, error) {
	return policy.NewSet(b.options.gangBackend.value, slices.Collect(maps.Values(b.policies)))
}

// decodePolicy is strict, since a misspelled limit would hold nobody back.
func (b *batch) decodePolicy(d *manifest.Document) (*v1alpha1.WorkloadPolicy, field.ErrorList) {
	var p v1alpha1.WorkloadPolicy
	faults := d.Decode(&p)
	if len(faults.Malformed) > 0 {
		return nil, faults.Malformed
	}
	return &p, slices.Concat(faults.Unknown, faults.Duplicate, b.options.catalog.CheckPolicy(&p))
}

func firstFault(what string, d *manifest.Document, errs field.ErrorList) error {
	first := resultOf(d, "", malformed(errs[:1])).Findings[0]
	return readError(what, manifest.Position{File: d.File(), Line: first.Line}, first.Field+": "+first.Message)
}

func readError(what string, at manifest.Position, message string) error {
	if at.Line > 0 {
		message = fmt.Sprintf("line %d: %s", at.Line, message)
	}
	return fmt.Errorf("read %s %q: %s", what, at.File, message)
}

// checkPolicies gives a result only for a stray policy with a fault, since results are about workloads. A policy
// that would not work beside the others gets a warning where it is under check, and a note where it is only applied.
func (b *batch) checkPolicies() (err error) {
	admitter := admission.Admitter{Catalog: b.options.catalog, Cluster: b.cluster, Now: b.options.now}
	if admitter.Policies, err = b.policySet(); err != nil {
		return err
	}
	tell := func(severity report.Severity, d *manifest.Document, p *v1alpha1.WorkloadPolicy) {
		for _, warning := range admitter.PolicyWarnings(p) {
			b.notice(severity, d.Layout().Find(warning.Field), fmt.Sprintf("%s: %s: %s", subjectOf(d, ""), warning.Field, warning.Message))
		}
	}
	for _, d := range b.policyFiles {
		tell(report.Note, d, b.policies[d.Name])
	}
	b.report.Summary.Policies = len(b.strayPolicies)
	for _, d := range b.strayPolicies {
		p, errs := b.decodePolicy(d)
		if len(errs) > 0 {
			b.report.Add(resultOf(d, "", malformed(errs)))
			continue
		}
		// They are taken in turn, as applying them would.
		tell(report.Warning, d, p)
		if admitter.Policies, err = admitter.Policies.With(p); err != nil {
			return err
		}
	}
	return nil
}

// noteStrayPolicies keeps a user from taking a verdict for one that those policies had a say in.
func (b *batch) noteStrayPolicies() {
	i := slices.IndexFunc(b.strayPolicies, func(d *manifest.Document) bool { return b.policies[d.Name] == nil })
	if i >= 0 && b.report.Summary.Workloads > 0 {
		d := b.strayPolicies[i]
		b.notice(report.Note, d.Layout().Find("kind"), subjectOf(d, "").String()+" is not applied, since only --policy applies one")
	}
}
