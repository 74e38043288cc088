package cli

import (
	"fmt"

	"github.com/tidwall/gjson"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/manifest"
	"github.com/muster-dev/muster/internal/report"
	"github.com/muster-dev/muster/workload"
)

var (
	policyKind    = v1alpha1.GroupVersion.WithKind("WorkloadPolicy")
	namespaceKind = corev1.SchemeGroupVersion.WithKind("Namespace")
)

// classify files a document where it belongs, and says whether it is a Kubernetes object.
func (b *batch) classify(d *manifest.Document) bool {
	gvk := d.GroupVersionKind()
	kind, skipped := workload.KindFor(gvk), b.report.Summary.Skipped
	switch {
	case kind != nil && isChild(d):
		skipped["child "+d.Kind]++
	case kind != nil:
		b.workloads = append(b.workloads, candidate{Document: d, kind: kind})
	case gvk == policyKind:
		b.strayPolicies = append(b.strayPolicies, d)
	case gvk == namespaceKind:
		b.addNamespace(d)
		skipped[d.Kind]++
	default:
		return b.classifyOther(d)
	}
	return true
}

// classifyOther says so where a document was probably meant to be checked.
func (b *batch) classifyOther(d *manifest.Document) bool {
	if field, message := misnamed(d); message != "" {
		b.unreadable(d.Layout().Find(field), message)
		return true
	}
	if d.Kind == "" || d.APIVersion == "" {
		b.report.Summary.Skipped["not Kubernetes"]++
		return false
	}
	if field, reason := nearMiss(d); reason != "" {
		b.notice(report.Warning, d.Layout().Find(field), fmt.Sprintf("%s is not checked: %s", subjectOf(d, ""), reason))
	}
	b.report.Summary.Skipped[d.Kind]++
	return true
}

// isChild says whether a Job was made by the controller of another workload, and so judged as part of that.
func isChild(d *manifest.Document) bool {
	if d.GroupVersionKind().Group != batchv1.GroupName {
		return false
	}
	owner := gjson.GetBytes(d.JSON, "metadata.ownerReferences.#(controller==true)")
	gvk := schema.FromAPIVersionAndKind(owner.Get("apiVersion").Str, owner.Get("kind").Str)
	kind := workload.KindFor(gvk)
	return kind != nil && kind.MakesJobs()
}

func (b *batch) addNamespace(d *manifest.Document) {
	var namespace corev1.Namespace
	if faults := d.Decode(&namespace); len(faults.Malformed) > 0 {
		first := faults.Malformed[0]
		b.unreadable(d.Layout().Find(first.Field), fmt.Sprintf("%s: %s: %s", subjectOf(d, ""), first.Field, first.Detail))
		return
	}
	b.namespaces[namespace.Name] = namespace.Labels
}

func subjectOf(d *manifest.Document, namespace string) report.Subject {
	return report.Subject{File: d.File(), Source: d.Source(), Kind: d.Kind, Namespace: namespace, Name: d.Name}
}
