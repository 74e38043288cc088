package cluster

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/kube/kueue"
)

// QueueOf returns the LocalQueue in which Kueue holds an object of any kind, or "". A label on the object would not
// show that: Kueue heeds it only on the kinds that it is set up for.
func QueueOf(ctx context.Context, reader client.Reader, mapper meta.RESTMapper, namespace string, uid types.UID) (string, error) {
	mapping, err := mapper.RESTMapping(schema.GroupKind{Group: kueue.Group, Kind: "Workload"})
	if meta.IsNoMatchError(err) || len(content.IsLabelValue(string(uid))) > 0 {
		return "", nil
	}
	list := &unstructured.UnstructuredList{}
	if err == nil {
		list.SetGroupVersionKind(mapping.GroupVersionKind.GroupVersion().WithKind("WorkloadList"))
		err = reader.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels{kueue.OwnerLabel: string(uid)})
	}
	if err != nil {
		return "", fmt.Errorf("list Kueue's Workloads: %w", err)
	} else if len(list.Items) == 0 {
		return "", nil
	}
	queue, _, err := unstructured.NestedString(list.Items[0].Object, "spec", "queueName")
	return queue, err
}
