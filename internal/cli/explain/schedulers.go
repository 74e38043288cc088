package explain

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/gang"
)

func (g *gathering) readSchedulers(ctx context.Context, backends []string) {
	g.snapshot.Schedulers = map[string]diagnosis.Scheduler{}
	for _, name := range backends {
		backend, scheduler := gang.BackendNamed(name), diagnosis.Scheduler{}
		podGroups := backend.PodGroupResource()
		if _, err := g.mapper.KindFor(podGroups); err != nil { // A scheduler that is not installed has no PodGroups.
			g.snapshot.Schedulers[name] = diagnosis.Scheduler{PodGroups: diagnosis.List[diagnosis.PodGroup]{Read: true}}
			continue
		}
		fill(ctx, g, &scheduler.PodGroups, podGroups.GroupResource().String(), func(ctx context.Context) ([]diagnosis.PodGroup, error) {
			return listEach(ctx, g.dynamic.Resource(podGroups).Namespace(g.namespace), func(object *unstructured.Unstructured) (diagnosis.PodGroup, error) {
				return readPodGroup(backend, object)
			})
		})
		if queues := backend.Queues(); queues != nil {
			fill(ctx, g, &scheduler.Queues, queues.Resource.GroupResource().String(), func(ctx context.Context) ([]diagnosis.Queue, error) {
				return listEach(ctx, g.dynamic.Resource(queues.Resource), func(object *unstructured.Unstructured) (diagnosis.Queue, error) {
					return diagnosis.Queue{Name: object.GetName(), Open: queues.Open(object)}, nil
				})
			})
		}
		g.snapshot.Schedulers[name] = scheduler
	}
}

func listEach[T any](ctx context.Context, objects dynamic.ResourceInterface, read func(*unstructured.Unstructured) (T, error)) ([]T, error) {
	list, err := objects.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	items := make([]T, len(list.Items))
	for i := range items {
		if items[i], err = read(&list.Items[i]); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func readPodGroup(backend gang.Backend, object *unstructured.Unstructured) (diagnosis.PodGroup, error) {
	spec, err := backend.ReadPodGroup(object)
	status := backend.ReadStatus(object)
	return diagnosis.PodGroup{Name: object.GetName(), MinMember: int64(spec.Min), Queue: spec.Queue, Queued: status.Queued, Message: status.Message}, err
}
