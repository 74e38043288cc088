package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

// Survey reads brief snapshots of many workloads. Each list is read once, when the first of them needs it, and
// never again. So a survey is for one look at a cluster, and for one goroutine.
type Survey struct {
	reader *Reader
	// scope is the namespace of the workloads, or all.
	scope string
	// served is nil where a user asks.
	served func(*workload.Workload) policy.Selection

	mu sync.Mutex
	// read holds, by name, a function that reads something once. Each has a type of its own.
	read map[string]any
}

// Survey starts one for a user. Its calls do not grow with the number of workloads.
func (r *Reader) Survey(namespace string) *Survey {
	return &Survey{reader: r, scope: namespace, read: map[string]any{}}
}

// ServerSurvey starts one for the server, which has the policies at hand. It reads only the pods of the workloads that
// it is asked about, keeps the lists of one namespace at a time, and looks for no Secret or ConfigMap.
func (r *Reader) ServerSurvey(policies func(*workload.Workload) policy.Selection) *Survey {
	survey := r.Survey(metav1.NamespaceAll)
	survey.served = policies
	return survey
}

// Snapshot is as [Reader.Snapshot], for a workload within the survey's scope.
func (v *Survey) Snapshot(ctx context.Context, w *workload.Workload) (*diagnosis.Snapshot, error) {
	if v.served != nil && v.scope != w.Meta.Namespace {
		v.scope = w.Meta.Namespace
		maps.DeleteFunc(v.read, func(name string, _ any) bool { return name != "nodes" })
	}
	return v.reader.snapshot(ctx, &snapshotReader{survey: v, scope: v.scope}, w)
}

// EarlierRuns returns those of a workload's runs that have not ended, less the latest, which its snapshot is about.
func (v *Survey) EarlierRuns(ctx context.Context, w *workload.Workload) (runs []*workload.Workload) {
	if w.Kind.RunKind() == nil {
		return nil
	}
	s := &snapshotReader{Reader: v.reader, survey: v, scope: v.scope, namespace: w.Meta.Namespace, Snapshot: &diagnosis.Snapshot{Workload: w}}
	s.readChildren(ctx, w, "")
	latest := latestRun(w, s.Children.Items)
	for _, child := range s.Children.Items {
		if metav1.IsControlledBy(child.Meta, w.Meta) && child.Workload != latest && !child.Workload.Status.Finished() {
			runs = append(runs, child.Workload)
		}
	}
	return runs
}

// once returns what read returned the first time that it was asked for under that name. Without a survey it just reads.
func once[T any](v *Survey, name string, read func() (T, error)) (T, error) {
	if v == nil {
		return read()
	}
	v.mu.Lock()
	first, found := v.read[name].(func() (T, error))
	if !found {
		first = sync.OnceValues(read)
		v.read[name] = first
	}
	v.mu.Unlock()
	return first()
}

// Fleet is the workloads within a survey's scope.
type Fleet struct {
	// Workloads leaves out those that another workload's controller has made.
	Workloads []*workload.Workload
	// Listed counts the kinds that could be read.
	Listed int
	// Gaps names the kinds that could not, and the objects that do not decode.
	Gaps []diagnosis.Gap
}

// Fleet lists the workloads that have some labels, of all kinds that the cluster serves.
func (v *Survey) Fleet(ctx context.Context, selector string) (Fleet, error) {
	var fleet Fleet
	listed := map[schema.GroupKind]*workload.Kind{}
	for _, kind := range v.reader.catalog.Kinds.All() {
		if _, err := v.reader.Mapper.RESTMapping(kind.GroupKind(), kind.Version); err != nil || listed[kind.GroupKind()] != nil {
			continue
		}
		if err := v.addKind(ctx, &fleet, kind, selector); err == nil {
			listed[kind.GroupKind()] = kind
		} else if !apierrors.IsNotFound(err) {
			fleet.Gaps = append(fleet.Gaps, gapOf(kind.GroupVersionResource().GroupResource().String(), err))
		}
	}
	fleet.Workloads = slices.DeleteFunc(fleet.Workloads, func(w *workload.Workload) bool { return v.isCovered(w, listed) })
	fleet.Listed = len(listed)
	return fleet, ctx.Err()
}

// isCovered says that a workload is a child or a run of another. One whose parent's kind could not be listed has to speak for it.
func (v *Survey) isCovered(w *workload.Workload, listed map[schema.GroupKind]*workload.Kind) bool {
	kinds := v.reader.catalog.Kinds
	if _, isRun := kinds.RunOf(w.Kind, w.Meta); !isRun && !kinds.IsChild(w.Kind, w.Meta) {
		return false
	}
	owner := metav1.GetControllerOfNoCopy(w.Meta)
	parent := kinds.Get(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind))
	return parent == nil || listed[parent.GroupKind()] != nil // Without one, it belongs to a leader's pod.
}

func (v *Survey) addKind(ctx context.Context, fleet *Fleet, kind *workload.Kind, selector string) error {
	list := v.reader.dynamic.Resource(kind.GroupVersionResource()).Namespace(v.scope).List
	return eachInPages(ctx, list, selector, func(object *unstructured.Unstructured) error {
		if w, err := decodeWorkload(kind, object.GetName(), object, nil); err == nil {
			fleet.Workloads = append(fleet.Workloads, w)
		} else {
			fleet.Gaps = append(fleet.Gaps, gapOf(fmt.Sprintf("a workload in the namespace %s", object.GetNamespace()), err))
		}
		return nil
	})
}

// readEvents lists the events. In a survey it keeps only those about the objects that have been read, since there are many.
func (s *snapshotReader) readEvents(ctx context.Context) {
	list := func(ctx context.Context, options metav1.ListOptions) (*corev1.EventList, error) {
		options.FieldSelector = routineEvents
		return s.typed.CoreV1().Events(s.scope).List(ctx, options)
	}
	if s.survey == nil {
		fill(ctx, s, &s.Events, "events", list, "", whole)
		return
	}
	byObject, err := once(s.survey, "events", func() (map[string][]corev1.Event, error) {
		byObject := map[string][]corev1.Event{}
		return byObject, eachInPages(ctx, list, "", func(event *corev1.Event) error {
			about := event.Namespace + "/" + string(event.InvolvedObject.UID)
			byObject[about] = append(byObject[about], *event)
			return nil
		})
	})
	var events []corev1.Event
	for _, uid := range s.Involved() {
		events = append(events, byObject[s.namespace+"/"+string(uid)]...)
	}
	s.Events = outcome[corev1.Event](s, "events")(events, err)
}

// nodeList spares a large cluster a list of all its nodes for each workload, and at each redraw.
type nodeList struct {
	items     []corev1.Node
	summarize func() *nodes.Summary
	expires   time.Time
}

func (s *snapshotReader) readNodes(ctx context.Context) {
	const lifetime = 15 * time.Second
	known, err := once(s.survey, "nodes", func() (known nodeList, err error) {
		if s.Now.Before(s.nodes.expires) {
			return s.nodes, nil
		}
		err = eachInPages(ctx, s.typed.CoreV1().Nodes().List, "", func(node *corev1.Node) error {
			known.items = append(known.items, corev1.Node{
				ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: node.Labels, CreationTimestamp: node.CreationTimestamp},
				Spec:       corev1.NodeSpec{Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
				Status:     corev1.NodeStatus{Allocatable: node.Status.Allocatable},
			})
			return nil
		})
		known.summarize = sync.OnceValue(func() *nodes.Summary { return nodes.SummarizeAsIs(known.items) })
		if err == nil && !s.forServer() { // The server's memory is dearer than its calls.
			known.expires = s.Now.Add(lifetime)
			s.nodes = known
		}
		return known, err
	})
	s.Nodes, s.SummarizeNodes = outcome[corev1.Node](s, "nodes")(known.items, err), nil
	if err == nil {
		s.SummarizeNodes = known.summarize
	}
}

func (s *snapshotReader) forServer() bool {
	return s.survey != nil && s.survey.served != nil
}
