package cli

import (
	"fmt"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/declared"
)

var policyKind = v1alpha1.GroupVersion.WithKind("WorkloadPolicy")

// kindToJudge returns nil unless a document holds a workload that is judged by itself.
func (b *batch) kindToJudge(d *manifest.Document) *workload.Kind {
	if kind := b.options.catalog.Kinds.Get(d.GroupVersionKind()); kind != nil && !b.options.catalog.Kinds.IsChild(kind, ownedMeta(d)) {
		return kind
	}
	return nil
}

// classify takes note of a document that is not judged, and says whether it is a Kubernetes object.
func (b *batch) classify(d *manifest.Document) bool {
	switch gvk := d.GroupVersionKind(); {
	case b.options.catalog.Kinds.Get(gvk) != nil:
		b.report.Summary.Skipped["child "+gvk.GroupKind().String()]++
	case gvk == policyKind:
		b.strayPolicies = append(b.strayPolicies, d)
	case gvk == declared.DocumentKind:
		b.checkStrayKind(d)
	default:
		return b.classifyOther(d)
	}
	return true
}

// classifyOther says so where a document was probably meant to be checked.
func (b *batch) classifyOther(d *manifest.Document) bool {
	if field, message := b.misnamed(d); message != "" {
		b.unreadable(d.Layout().Find(field), message)
		return true
	}
	if d.Kind == "" || d.APIVersion == "" {
		b.report.Summary.Skipped["not Kubernetes"]++
		return false
	}
	name := d.GroupVersionKind().GroupKind().String()
	if field, reason := b.nearMiss(d); reason != "" {
		b.notice(report.Warning, d.Layout().Find(field), fmt.Sprintf("%s is not checked: %s", subjectOf(d, ""), reason))
	} else if factKinds[d.GroupVersionKind()] == nil && mayMakePods(d) {
		b.unsupported.Insert(name)
	}
	b.report.Summary.Skipped[name]++
	return true
}

func subjectOf(d *manifest.Document, namespace string) report.Subject {
	return report.Subject{File: d.File(), Source: d.Source(), Kind: d.Kind, Namespace: namespace, Name: d.Name}
}
