package cli

import (
	"fmt"
	"strings"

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
	if versions := supportedVersions(d.GroupVersionKind()); len(versions) > 0 {
		b.notice(report.Warning, d.Layout().Find("apiVersion"), fmt.Sprintf("%s is not checked: Muster knows this kind as %s, not as %s",
			subjectOf(d, ""), strings.Join(versions, " and "), d.APIVersion))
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
	return kind != nil && kind.MakesJobs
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

func knownKinds() []schema.GroupVersionKind {
	known := []schema.GroupVersionKind{policyKind}
	for _, kind := range workload.Kinds() {
		known = append(known, kind.GroupVersionKind)
	}
	return known
}

// misnamed finds a document that no cluster would take, and that half names a kind of ours.
func misnamed(d *manifest.Document) (field, message string) {
	for _, known := range knownKinds() {
		sameVersion := d.APIVersion == known.GroupVersion().String()
		switch {
		case d.APIVersion == "" && d.Kind == known.Kind && gjson.GetBytes(d.JSON, "spec").Exists():
			return "kind", fmt.Sprintf("this %s has no apiVersion; add %q", d.Kind, "apiVersion: "+known.GroupVersion().String())
		case sameVersion && d.Kind == "":
			return "apiVersion", `this object has no kind; add one, at the same indentation as "apiVersion"`
		case sameVersion && strings.EqualFold(strings.TrimSuffix(strings.TrimSpace(d.Kind), "s"), known.Kind):
			return "kind", fmt.Sprintf("no cluster knows the kind %q; did you mean %q?", d.Kind, known.Kind)
		}
	}
	return "", ""
}

// supportedVersions is empty for a kind of the same name from another project, such as Volcano's Job.
func supportedVersions(gvk schema.GroupVersionKind) (versions []string) {
	for _, k := range knownKinds() {
		builtIn := !strings.Contains(gvk.Group, ".")
		if k.Kind == gvk.Kind && (builtIn || manifest.Resembles(gvk.Group, k.Group)) {
			versions = append(versions, k.GroupVersion().String())
		}
	}
	return versions
}

func subjectOf(d *manifest.Document, namespace string) report.Subject {
	return report.Subject{File: d.File(), Source: d.Source(), Kind: d.Kind, Namespace: namespace, Name: d.Name}
}
