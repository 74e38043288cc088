package cli

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
)

// factReaders says how each kind of fact gets into a batch.
type factReaders = map[schema.GroupVersionKind]func(*batch, *manifest.Document)

// withNamedKinds adds the kinds that limits look up by the name that a workload gives.
func withNamedKinds(readers factReaders) factReaders {
	kinds := []*facts.Kind{facts.ResourceClaims, facts.ResourceClaimTemplates, facts.DeviceClasses}
	for _, backend := range gang.Backends() {
		if backend.Queues() != nil {
			kinds = append(kinds, facts.PodGroups(backend.PodGroupResource()))
		}
	}
	for _, kind := range kinds {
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
		if object.GetKind() == facts.DeviceClasses.Kind || b.orDefault(object.GetNamespace()) == namespace {
			objects = append(objects, object)
		}
	}
	return objects
}
