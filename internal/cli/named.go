package cli

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/workload/kinds"
)

// factReaders says how each kind of fact gets into a batch.
type factReaders = map[schema.GroupVersionKind]func(*batch, *manifest.Document)

// namedKinds are those that are looked up by the name that a workload gives.
var namedKinds = func() []*facts.Kind {
	named := []*facts.Kind{facts.ResourceClaims, facts.ResourceClaimTemplates, facts.DeviceClasses}
	for _, source := range kinds.Builtin().Sources() {
		named = append(named, facts.SourceKind(source))
	}
	for _, backend := range gang.Backends() {
		if backend.Queues() != nil {
			named = append(named, facts.PodGroups(backend.PodGroupResource()))
		}
	}
	return named
}()

func withNamedKinds(readers factReaders) factReaders {
	for _, kind := range namedKinds {
		for _, version := range kind.Versions {
			readers[kind.WithVersion(version)] = (*batch).addNamed
		}
	}
	return readers
}

func (b *batch) addNamed(d *manifest.Document) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(d.JSON); err != nil {
		b.unreadable(d.Layout().Find("kind"), fmt.Sprintf("%s: %v", subjectOf(d, ""), err))
		return
	}
	b.named = append(b.named, object)
}

func (b *batch) namedIn(namespace string) (objects []*unstructured.Unstructured) {
	for _, object := range b.named {
		everywhere := slices.ContainsFunc(namedKinds, func(kind *facts.Kind) bool {
			return kind.ClusterScoped && kind.GroupKind == object.GroupVersionKind().GroupKind()
		})
		if everywhere || b.orDefault(object.GetNamespace()) == namespace {
			objects = append(objects, object)
		}
	}
	return objects
}
