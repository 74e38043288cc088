package cluster

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/workload"
)

// routineEvents leaves out what every healthy pod gives rise to.
const routineEvents = "reason!=SuccessfulCreate,reason!=SuccessfulDelete,reason!=Scheduled,reason!=Pulled,reason!=Created,reason!=Started,reason!=Killing"

// snapshotReader is a snapshot that is being read. Each read is one call, and fills a field of its own.
type snapshotReader struct {
	*Reader
	*diagnosis.Snapshot
	// survey is nil for a snapshot that shares nothing.
	survey *Survey
	// namespace is the workload's. Lists go to scope, which in a survey may be all namespaces, and fill narrows them.
	namespace, scope string
	reads            sync.WaitGroup
	// mu guards the fields that several reads add to.
	mu sync.Mutex
}

// Snapshot reads what a diagnosis of a workload needs. A read that fails becomes a gap.
func (r *Reader) Snapshot(ctx context.Context, w *workload.Workload) (*diagnosis.Snapshot, error) {
	return r.snapshot(ctx, &snapshotReader{scope: w.Meta.Namespace}, w)
}

func (r *Reader) snapshot(ctx context.Context, s *snapshotReader, w *workload.Workload) (*diagnosis.Snapshot, error) {
	s.Reader, s.namespace = r, w.Meta.Namespace
	s.Snapshot = &diagnosis.Snapshot{Now: time.Now(), Rules: r.catalog.Rules, Workload: w, Brief: s.survey != nil}
	s.readFamily(ctx)
	s.readEvents(ctx)
	s.readSurroundings(ctx, s.Needs())
	if s.survey != nil && s.Events.Read && len(s.Claims.Items) > 0 {
		s.readEvents(ctx) // Now with those about the claims.
	}
	if s.NeedsDeviceClasses() {
		names, err := listFor(ctx, s, "deviceclasses", r.typed.ResourceV1().DeviceClasses().List, "", func(class *resourcev1.DeviceClass) (corev1.ResourceName, error) {
			return suppliedResource(class), nil
		})
		s.DeviceResources = outcome[corev1.ResourceName](s, "deviceclasses")(names, client.IgnoreNotFound(err)) // A cluster before 1.34 has none.
	}
	if !s.forServer() && s.NeedsTenants() {
		s.readTenants(ctx)
	}
	return s.Snapshot, ctx.Err()
}

// outcome returns a function that takes the result of one read, and records a gap if it failed.
func outcome[T any](s *snapshotReader, resource string) func([]T, error) diagnosis.List[T] {
	return func(items []T, err error) diagnosis.List[T] {
		if err == nil {
			return diagnosis.List[T]{Items: items, Read: true}
		}
		s.addGap(resource, err)
		return diagnosis.List[T]{}
	}
}

// fill lists objects into a part of the snapshot.
func fill[List, Object runtime.Object, T any](ctx context.Context, s *snapshotReader, into *diagnosis.List[T], resource string,
	list func(context.Context, metav1.ListOptions) (List, error), selector string, keep func(Object) (T, error),
) {
	*into = outcome[T](s, resource)(listFor(ctx, s, resource, list, selector, keep))
}

// listFor lists objects for a snapshot, by a call of its own or from the survey's list of that resource.
func listFor[List, Object runtime.Object, T any](ctx context.Context, s *snapshotReader, resource string,
	list func(context.Context, metav1.ListOptions) (List, error), selector string, keep func(Object) (T, error),
) ([]T, error) {
	if s.survey == nil || s.forServer() && selector != "" {
		return listEach(ctx, list, selector, keep)
	}
	all, err := once(s.survey, fmt.Sprintf("%s as %T", resource, keep), func() (shelf[T], error) { return newShelf(ctx, list, keep) })
	if err != nil {
		return nil, err
	}
	return all.take(s.namespace, selector)
}

func (s *snapshotReader) addGap(resource string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Gaps = append(s.Gaps, gapOf(resource, err))
}

func gapOf(resource string, err error) diagnosis.Gap {
	return diagnosis.Gap{Resource: resource, Forbidden: apierrors.IsForbidden(err), Error: err.Error()}
}

// readFamily reads the workload's pods and other children.
func (s *snapshotReader) readFamily(ctx context.Context) {
	if w := s.Snapshot.Workload; w.Kind.RunKind() != nil {
		s.readChildren(ctx, w, "")
		if s.Run = latestRun(w, s.Children.Items); s.Run == nil {
			return
		}
	}
	traceable := s.Snapshot.Workload.Source == nil || s.join(ctx)
	w := s.Subject()
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(w.Selector, &metav1.LabelSelector{MatchLabels: map[string]string{w.Kind.NameLabel: w.Meta.Name}}))
	if err != nil {
		selector = labels.SelectorFromSet(labels.Set{w.Kind.NameLabel: ""}) // No child can carry a name that is too long for a label.
	}
	// Pods come before their owners, so that no pod is newer than the list in which its owner is sought.
	fill(ctx, s, &s.Pods, "pods", s.typed.CoreV1().Pods(s.scope).List, selector.String(), whole)
	if traceable {
		s.readChildren(ctx, w.Maker(), selector.String())
	}
}

// readChildren takes all of the namespace's workloads of a kind, since not every controller labels those that it makes.
func (s *snapshotReader) readChildren(ctx context.Context, w *workload.Workload, selector string) {
	s.Children = diagnosis.List[diagnosis.Child]{Read: true}
	for _, child := range w.Kind.Children {
		var read diagnosis.List[diagnosis.Child]
		if resource := child.GroupVersionResource(); child.Adapter == nil {
			fill(ctx, s, &read, child.Resource, s.metadata.Resource(resource).Namespace(s.scope).List, selector,
				func(object *metav1.PartialObjectMetadata) (diagnosis.Child, error) {
					return diagnosis.Child{Meta: &object.ObjectMeta}, nil
				})
		} else {
			fill(ctx, s, &read, child.Resource, s.dynamic.Resource(resource).Namespace(s.scope).List, "", func(object *unstructured.Unstructured) (diagnosis.Child, error) {
				made, err := decodeWorkload(child.Kind, object.GetName(), object, nil)
				return diagnosis.Child{Meta: ptr.Deref(made, workload.Workload{}).Meta, Workload: made}, err
			})
		}
		s.Children = diagnosis.List[diagnosis.Child]{Items: append(s.Children.Items, read.Items...), Read: s.Children.Read && read.Read}
	}
}

// latestRun returns nil for a workload that has no run.
func latestRun(w *workload.Workload, children []diagnosis.Child) (latest *workload.Workload) {
	for _, child := range children {
		if metav1.IsControlledBy(child.Meta, w.Meta) && (latest == nil || !child.Meta.CreationTimestamp.Before(&latest.Meta.CreationTimestamp)) {
			latest = child.Workload
		}
	}
	return latest
}
