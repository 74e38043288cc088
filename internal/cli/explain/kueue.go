package explain

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/kueue"
)

// readKueue uses whichever version the cluster prefers. The fields that are read are the same in all.
func (g *gathering) readKueue(ctx context.Context) {
	s := g.snapshot
	mapping, err := g.mapper.RESTMapping(schema.GroupKind{Group: kueue.Group, Kind: "Workload"})
	if err != nil {
		s.NoKueue = true
		return
	}
	version := mapping.Resource.GroupVersion()
	fill(ctx, g, &s.Admissions, "workloads."+kueue.Group, func(ctx context.Context) ([]diagnosis.Admission, error) {
		return listAs[diagnosis.Admission](ctx, g.cluster, version.WithResource("workloads"), kueue.OwnerLabel+"="+string(s.Subject().Meta.UID))
	})
	fill(ctx, g, &s.LocalQueues, "localqueues."+kueue.Group, func(ctx context.Context) ([]diagnosis.LocalQueue, error) {
		return listAs[diagnosis.LocalQueue](ctx, g.cluster, version.WithResource("localqueues"), "")
	})
}

func listAs[T any](ctx context.Context, c *cluster, resource schema.GroupVersionResource, selector string) ([]T, error) {
	list, err := c.dynamic.Resource(resource).Namespace(c.namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	items := make([]T, len(list.Items))
	for i, item := range list.Items {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, &items[i]); err != nil {
			return nil, err
		}
	}
	return items, nil
}
