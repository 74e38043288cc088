package cluster

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// join gives a bare workload the roles of its delegate or, while it has none, of the one that it is to have. It
// says whether it is known which.
func (s *snapshotReader) join(ctx context.Context) (known bool) {
	w := s.withSource(ctx, s.Snapshot.Workload.Bare())
	s.readChildren(ctx, w, "")
	for _, child := range s.Children.Items {
		if child.Meta.Name == w.Meta.Name && metav1.IsControlledBy(child.Meta, w.Meta) {
			s.Snapshot.Workload = w.Through(child.Workload)
			return true
		}
	}
	if s.Snapshot.Workload, _ = defaulting.Resolve(w); w.Source.Err != nil && !w.Source.Missing {
		s.addGap(w.Source.Kind.Resource, w.Source.Err)
	}
	return s.Children.Read
}

func (s *snapshotReader) withSource(ctx context.Context, w *workload.Workload) *workload.Workload {
	source, namespace := *w.Source, w.Meta.Namespace
	if source.Kind == nil {
		return w
	} else if source.Kind.ClusterScoped {
		namespace = metav1.NamespaceNone
	}
	source.JSON, source.Err = once(s.survey, source.Kind.Resource+"/"+namespace+"/"+source.Name, func() ([]byte, error) {
		object, err := s.dynamic.Resource(source.Kind.GroupVersion().WithResource(source.Kind.Resource)).Namespace(namespace).Get(ctx, source.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return jsondoc.Marshal(object), nil
	})
	source.Missing = apierrors.IsNotFound(source.Err)
	return w.WithSource(&source)
}
