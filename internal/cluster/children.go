package cluster

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// GetChild reads one object of a kind that can be a workload's child.
func GetChild(ctx context.Context, reader client.Reader, kind *workload.Kind, key client.ObjectKey) (*workload.ChildObject, error) {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(kind.GroupVersionKind)
	if err := reader.Get(ctx, key, stored); err != nil {
		return nil, fmt.Errorf("read %s %q: %w", kind.Kind, key.Name, err)
	}
	return kind.DecodeChild(jsondoc.Marshal(stored))
}

// OutgrownChildren reads those of a workload's children that have more pods, or larger ones, than it asks of them.
// Runs are left out, since each counts alone.
func OutgrownChildren(ctx context.Context, reader client.Reader, parent *workload.Workload) (outgrown []*workload.ChildObject, err error) {
	for _, child := range parent.Maker().Kind.Children {
		if child.Run {
			continue
		}
		found, err := outgrownOfKind(ctx, reader, parent, child.Kind)
		if err != nil {
			return nil, fmt.Errorf("list the %s of %s %q: %w", child.Resource, parent.Kind.Kind, parent.Meta.Name, err)
		}
		outgrown = append(outgrown, found...)
	}
	return outgrown, nil
}

// outgrownOfKind selects by no label: whoever can edit a child can take its labels off.
func outgrownOfKind(ctx context.Context, reader client.Reader, parent *workload.Workload, kind *workload.Kind) (outgrown []*workload.ChildObject, err error) {
	for next := ""; ; {
		page := &unstructured.UnstructuredList{}
		page.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := reader.List(ctx, page, client.InNamespace(parent.Meta.Namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
			return nil, err
		}
		for i := range page.Items {
			child, err := kind.DecodeChild(jsondoc.Marshal(&page.Items[i]))
			if err != nil {
				return nil, err
			}
			if parent.Has(child) && child.Outgrows(parent) {
				outgrown = append(outgrown, child)
			}
		}
		if next = page.GetContinue(); next == "" {
			return outgrown, nil
		}
	}
}
