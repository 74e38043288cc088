package cli

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/policy"
)

// factKinds are the kinds that tell about a workload's namespace, wherever they stand among the inputs.
var factKinds = withNamedKinds(factReaders{
	corev1.SchemeGroupVersion.WithKind("Namespace"):            (*batch).addNamespace,
	corev1.SchemeGroupVersion.WithKind("LimitRange"):           listed((*batch).decodeFact, func(g *facts.Given) *[]*corev1.LimitRange { return &g.LimitRanges }),
	corev1.SchemeGroupVersion.WithKind("ResourceQuota"):        listed((*batch).decodeIfWellFormed, func(g *facts.Given) *[]*corev1.ResourceQuota { return &g.Quotas }),
	corev1.SchemeGroupVersion.WithKind("Service"):              listed((*batch).decodeIfWellFormed, func(g *facts.Given) *[]*corev1.Service { return &g.Services }),
	corev1.SchemeGroupVersion.WithKind(podspec.Claim):          (*batch).addClaim,
	corev1.SchemeGroupVersion.WithKind(podspec.ServiceAccount): (*batch).addName,
	corev1.SchemeGroupVersion.WithKind(podspec.Secret):         (*batch).addName,
	corev1.SchemeGroupVersion.WithKind(podspec.ConfigMap):      (*batch).addName,
})

// givenFact is one of the inputs, to be added to the facts of its namespace.
type givenFact struct {
	// namespace is as written, since --cluster may yet change the default.
	namespace string
	addTo     func(*facts.Given)
}

// listed keeps the objects of a kind whole, in one of the lists of facts.
func listed[T any, P interface {
	*T
	runtime.Object
}](decode func(*batch, *manifest.Document, runtime.Object) bool, list func(*facts.Given) *[]P) func(*batch, *manifest.Document) {
	return func(b *batch, d *manifest.Document) {
		if object := P(new(T)); decode(b, d, object) {
			b.given = append(b.given, givenFact{d.Namespace, func(g *facts.Given) { *list(g) = append(*list(g), object) }})
		}
	}
}

// decodeIfWellFormed is for the facts that only warnings need, which are not worth failing a run over.
func (*batch) decodeIfWellFormed(d *manifest.Document, into runtime.Object) bool {
	return len(d.Decode(into).Malformed) == 0
}

// addClaim knows only the name of one that does not decode.
func (b *batch) addClaim(d *manifest.Document) {
	if claim := new(corev1.PersistentVolumeClaim); b.decodeIfWellFormed(d, claim) {
		b.addObject(d, facts.OfClaim(claim))
	} else {
		b.addName(d)
	}
}

func (b *batch) addName(d *manifest.Document) {
	b.addObject(d, facts.Object{})
}

func (b *batch) addObject(d *manifest.Document, object facts.Object) {
	reference := podspec.Reference{Kind: d.Kind, Name: d.Name}
	b.given = append(b.given, givenFact{d.Namespace, func(g *facts.Given) { g.Objects[reference] = object }})
}

func (b *batch) addNamespace(d *manifest.Document) {
	var namespace corev1.Namespace
	if b.decodeFact(d, &namespace) {
		b.namespaces[namespace.Name] = namespace.Labels
	}
}

func (b *batch) decodeFact(d *manifest.Document, into runtime.Object) bool {
	malformed := d.Decode(into).Malformed
	if len(malformed) > 0 {
		first := malformed[0]
		b.unreadable(d.Layout().Find(first.Field), fmt.Sprintf("%s: %s: %s", subjectOf(d, ""), first.Field, first.Detail))
	}
	return len(malformed) == 0
}

// readFacts takes a pass of its own over the input, so that no workload has to be kept until its end.
func (b *batch) readFacts(ctx context.Context) {
	var kinds []string
	for gvk := range factKinds {
		kinds = append(kinds, gvk.Kind)
	}
	for d := range b.input.Mentioning(ctx, kinds...) {
		if add := factKinds[d.GroupVersionKind()]; add != nil {
			add(b, d)
		}
	}
}

// admitters returns a function that gives the admitter of a namespace.
func (b *batch) admitters(policies policy.Set) func(namespace string) *admission.Admitter {
	known := map[string]*admission.Admitter{}
	return func(namespace string) *admission.Admitter {
		if known[namespace] == nil {
			known[namespace] = &admission.Admitter{
				Policies: policies, Cluster: b.cluster, Given: b.givenIn(namespace), NamespaceLabels: b.labelsOf(namespace, policies),
				Parents: b.parentsIn(namespace), Catalog: b.options.catalog, Now: b.options.now,
			}
		}
		return known[namespace]
	}
}

func (b *batch) givenIn(namespace string) (given facts.Given) {
	given.Objects = facts.Objects{}
	for _, fact := range b.given {
		if b.orDefault(fact.namespace) == namespace {
			fact.addTo(&given)
		}
	}
	given.Named = b.namedIn(namespace)
	return given
}

func (b *batch) labelsOf(namespace string, policies policy.Set) labels.Set {
	read, found := b.namespaces[namespace]
	if !found && len(b.options.namespaceLabels) == 0 && policies.NeedsNamespace() {
		b.notice(report.Note, manifest.Position{}, fmt.Sprintf(
			"a policy selects namespaces by label, and those of %q are not known; pass --namespace-labels or its Namespace", namespace))
	}
	// Admission sees only enabled namespaces, and the API server labels each with its name.
	certain := labels.Set{api.LabelEnabled: "true", corev1.LabelMetadataName: namespace}
	return labels.Merge(labels.Merge(read, b.options.namespaceLabels), certain)
}
