package reconciler

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	corefake "k8s.io/client-go/kubernetes/typed/core/v1/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/events"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

const namespace = "team"

var (
	podResource  = podInformer.resource
	jobKind      = kinds.Builtin().Get(batchv1.SchemeGroupVersion.WithKind("Job"))
	statefulSets = appsv1.SchemeGroupVersion.WithResource("statefulsets")
)

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("rapid.seed", "1")) // The command line is parsed later, and so overrides this.
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	utilruntime.Must(err)
	return value
}

// world is an API server with one workload, and a reconciler whose caches move only when a test says so.
type world struct {
	t testing.TB
	*reconciler
	api      *dynamicfake.FakeDynamicClient
	podAPI   *podAPI
	pods     clienttesting.ObjectTracker
	cluster  client.Client
	recorder *events.FakeRecorder
	time     *clocktesting.FakePassiveClock

	defaults  v1alpha1.Defaults
	known     fakecluster.Cluster
	informers map[place]informerSpec
	workload  *workload.Workload
	key       key
	// serial makes UIDs and versions.
	serial int
	// revisit is what the last pass asked for.
	revisit time.Duration
}

type podAPI struct{ corefake.FakeCoreV1 }

// filled is an informer that never runs.
type filled struct{ cache.SharedIndexInformer }

func (filled) HasSynced() bool { return true }

func listKinds() map[schema.GroupVersionResource]string {
	lists := map[schema.GroupVersionResource]string{}
	for _, kind := range kinds.Builtin().All() {
		lists[kind.GroupVersionResource()] = kind.Kind + "List"
	}
	for _, p := range dependents {
		lists[p.resource] = p.kind + "List"
	}
	return lists
}

func newWorld(t testing.TB, backend string) *world {
	w := &world{
		t:        t,
		api:      dynamicfake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), listKinds()),
		podAPI:   &podAPI{corefake.FakeCoreV1{Fake: &clienttesting.Fake{}}},
		pods:     clienttesting.NewObjectTracker(scheme.Scheme, scheme.Codecs.UniversalDecoder()),
		recorder: events.NewFakeRecorder(10_000),
		time:     clocktesting.NewFakePassiveClock(time.Unix(0, 0)),
		cluster: fake.NewClientBuilder().WithObjectTracker(clienttesting.NewObjectTracker(scheme.Scheme, scheme.Codecs.UniversalDecoder())).
			WithObjects(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: map[string]string{api.LabelEnabled: "true"}}}).Build(),
	}
	w.defaults.Gang.Backend = backend
	w.podAPI.AddReactor("*", "*", clienttesting.ObjectReaction(w.pods))
	w.api.PrependReactor("create", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		action.(clienttesting.CreateAction).GetObject().(metav1.Object).SetUID(w.newUID())
		return false, nil, nil
	})
	w.restart()
	return w
}

func (w *world) newUID() types.UID {
	w.serial++
	return types.UID(fmt.Sprint("uid-", w.serial))
}

// restart replaces the reconciler with one that remembers nothing.
func (w *world) restart() {
	w.reconciler = newReconciler(clients{builtin: coreOnly{core: w.podAPI}, objects: w.api, cluster: w.cluster, direct: w.cluster, events: w.recorder, clock: w.time, kinds: kinds.Builtin(), facts: &w.known}, nil)
	w.caches.running, w.informers = map[place]*informer{}, map[place]informerSpec{}
	informers := standingInformers(w.kinds)
	for _, kind := range w.kinds.All() {
		if kind.NameLabel != "" {
			informers = append(informers, workloadInformer(jobKind, kind.NameLabel))
		}
	}
	for _, f := range informers {
		at := w.caches.placeOf(f, "")
		w.informers[at], w.caches.running[at] = f, &informer{SharedIndexInformer: filled{
			cache.NewSharedIndexInformer(&cache.ListWatch{}, nil, 0, cache.Indexers{byKey: indexByKey}),
		}}
	}
}

func (w *world) list(resource schema.GroupVersionResource) []unstructured.Unstructured {
	kind := resource.GroupVersion().WithKind(strings.TrimSuffix(listKinds()[resource], "List"))
	return must(w.api.Tracker().List(resource, kind, namespace)).(*unstructured.UnstructuredList).Items
}

func (w *world) listPods() []corev1.Pod {
	return must(w.pods.List(podResource, podKind.GroupVersionKind, namespace)).(*corev1.PodList).Items
}

// catchUp fills the caches with what the API server has.
func (w *world) catchUp() {
	for at, cache := range w.caches.running {
		var stored []client.Object
		if at.resource == podResource {
			for _, p := range w.listPods() {
				stored = append(stored, &p)
			}
		} else {
			for _, o := range w.list(at.resource) {
				o.SetResourceVersion(fmt.Sprint(o.Object))
				stored = append(stored, &o)
			}
		}
		var items []any
		selector := must(labels.Parse(at.selector))
		for _, o := range stored {
			if selector.Matches(labels.Set(o.GetLabels())) {
				items = append(items, w.informers[at].digest(w.kinds, o, w.time.Now()))
			}
		}
		utilruntime.Must(cache.GetIndexer().Replace(items, ""))
	}
}

// pass runs one pass on the caches as they are.
func (w *world) pass() error {
	result, err := w.Reconcile(w.t.Context(), w.key)
	w.revisit = result.RequeueAfter
	return err
}

// settle runs passes until one makes no write, and returns the calls of all.
func (w *world) settle() (calls []string) {
	w.t.Helper()
	for range 5 {
		w.catchUp()
		if err := w.pass(); err != nil {
			w.t.Fatal(err)
		}
		made := w.calls()
		calls = append(calls, made...)
		if !slices.ContainsFunc(made, func(call string) bool { return !strings.HasPrefix(call, "get") }) {
			slices.Sort(calls)
			return calls
		}
	}
	w.t.Fatalf("the reconciler does not settle: %v", calls)
	return nil
}

// calls returns the API calls since it was last asked.
func (w *world) calls() (calls []string) {
	for _, action := range slices.Concat(w.api.Actions(), w.podAPI.Actions()) {
		calls = append(calls, action.GetVerb()+" "+action.GetResource().Resource)
	}
	w.api.ClearActions()
	w.podAPI.ClearActions()
	return calls
}

func (w *world) expectCalls(want ...string) {
	w.t.Helper()
	expectEqual(w.t, "API calls", want, w.settle())
}

func (w *world) podGroups() *dependent {
	backend, _ := gang.Served(gang.BackendNamed(w.defaults.Gang.Backend), w.facts.Lacks)
	return podGroups[backend]
}

// made returns the stored objects of one dependent, in the order of their names.
func (w *world) made(p *dependent) []*object {
	byName := map[string]*object{}
	for _, stored := range w.list(p.resource) {
		byName[stored.GetName()] = p.newObject(w.kinds, &stored)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *object) int { return strings.Compare(a.Name, b.Name) })
}

// expectGangs settles, and compares the PodGroups' minimums in ascending order.
func (w *world) expectGangs(want ...int32) {
	w.t.Helper()
	w.settle()
	var got []int32
	for _, podGroup := range w.made(w.podGroups()) {
		got = append(got, podGroup.gang.Min)
	}
	slices.Sort(got)
	expectEqual(w.t, "minimums", want, got)
}

func (w *world) expectEvent(text string) {
	w.t.Helper()
	var seen []string
	for len(w.recorder.Events) > 0 {
		seen = append(seen, <-w.recorder.Events)
	}
	if !slices.ContainsFunc(seen, func(event string) bool { return strings.Contains(event, text) }) {
		w.t.Errorf("no Event says %q: %q", text, seen)
	}
}

func expectEqual[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// coreOnly is a client set that has only the core group.
type coreOnly struct {
	kubernetes.Interface
	core corev1client.CoreV1Interface
}

func (c coreOnly) CoreV1() corev1client.CoreV1Interface { return c.core }

// IsWatchListSemanticsUnSupported has informers list first, since a fake watch sends no bookmark.
func (coreOnly) IsWatchListSemanticsUnSupported() bool { return true }
