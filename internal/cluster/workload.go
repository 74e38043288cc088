package cluster

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// ErrUnreadable marks a stored object that does not decode.
var ErrUnreadable = errors.New("it does not decode")

// GetWorkload reads one workload with the server's own client.
func GetWorkload(ctx context.Context, reader client.Reader, kind *workload.Kind, key client.ObjectKey) (*workload.Workload, error) {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(kind.GroupVersionKind)
	return decodeWorkload(kind, key.Name, stored, reader.Get(ctx, key, stored))
}

func decodeWorkload(kind *workload.Kind, name string, object *unstructured.Unstructured, err error) (w *workload.Workload, _ error) {
	if err != nil {
		return nil, fmt.Errorf("read %s %q: %w", kind.DisplayName(), name, err)
	}
	if w, err = kind.Decode(jsondoc.Marshal(object)); err != nil {
		return nil, fmt.Errorf("read %s %q: %w: %w", kind.DisplayName(), name, ErrUnreadable, err)
	}
	return w, nil
}
