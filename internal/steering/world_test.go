package steering

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/testing/domains"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

var volcano, kai, coscheduling = gang.BackendNamed("volcano"), gang.BackendNamed("kai"), gang.BackendNamed("scheduler-plugins")

// world is a cluster in which no scheduler acts, and time passes only when a test says so.
type world struct {
	*Steerer
	t       *testing.T
	ctx     context.Context
	builtin *fake.Clientset
	objects *dynamicfake.FakeDynamicClient
	clock   *clocktesting.FakeClock
	events  []string
}

func inWorld(t *testing.T, pools string, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		lists := map[schema.GroupVersionResource]string{}
		for _, backend := range []gang.Backend{volcano, kai} {
			lists[backend.Traits().Placing.Topologies.Resource] = "List"
		}
		w := &world{
			t: t, ctx: t.Context(), builtin: fake.NewSimpleClientset(), clock: clocktesting.NewFakeClock(time.Now()),
			objects: dynamicfake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), lists),
		}
		w.addPools(pools)
		w.restart()
		test(w)
	})
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) restart(namespaces ...string) {
	before := w.Steerer
	w.Steerer = New(Options{Builtin: w.builtin, Objects: w.objects, Clock: w.clock, Facts: &fakecluster.Cluster{}, Namespaces: namespaces})
	if before != nil {
		w.noted = before.noted
	}
}

func (w *world) addPools(pools string) {
	for _, node := range domains.Pools(pools) {
		w.must(w.builtin.Tracker().Add(&node))
	}
}

func (w *world) add(pods []*corev1.Pod) {
	for _, pod := range pods {
		w.must(w.builtin.Tracker().Add(pod))
	}
}

var podResource = corev1.SchemeGroupVersion.WithResource("pods")

func (w *world) pod(name string) *corev1.Pod {
	object, err := w.builtin.Tracker().Get(podResource, domains.Namespace, name)
	w.must(err)
	return object.(*corev1.Pod)
}

func (w *world) edit(name string, change func(*corev1.Pod)) {
	pod := w.pod(name)
	change(pod)
	w.must(w.builtin.Tracker().Update(podResource, pod, domains.Namespace))
}

func (w *world) remove(name string) {
	w.must(w.builtin.Tracker().Delete(podResource, domains.Namespace, name))
}

// refuse adds a gang that its scheduler has refused, and returns what is noted of it.
func (w *world) refuse(backend gang.Backend, group domains.Group) *Gang {
	gangs := []Gang{{
		Namespace: domains.Namespace, Name: group.Name, Backend: backend, Needed: group.Pods, Outranks: group.Priority > 0,
		Tell: func(_, reason, _ string) { w.events = append(w.events, reason) },
	}}
	w.add(group.Waiting())
	for _, pod := range group.Waiting() {
		gangs[0].Pods = append(gangs[0].Pods, pod.UID)
	}
	w.Note(group.Name, gangs)
	return &gangs[0]
}

func (w *world) pass(duration time.Duration) {
	for end := w.clock.Now().Add(duration); w.clock.Now().Before(end); w.clock.Step(tick) {
		time.Sleep(tick) // It takes no time here, and lets the watches catch up.
		w.tick(w.ctx)
	}
}

// settle lets a new gang get its first try.
func (w *world) settle() { w.pass(grace + 2*time.Second) }

// wantNominated takes the nodes of a group's two pods.
func (w *world) wantNominated(group, want string) {
	w.t.Helper()
	got := strings.TrimSpace(w.pod(group+"-0").Status.NominatedNodeName + " " + w.pod(group+"-1").Status.NominatedNodeName)
	if got != want {
		w.t.Fatalf("%s is nominated for %q, want %q", group, got, want)
	}
}

func (w *world) wantWaivers(want ...string) {
	w.t.Helper()
	list, err := w.builtin.Tracker().List(podResource, corev1.SchemeGroupVersion.WithKind("Pod"), metav1.NamespaceAll)
	w.must(err)
	var got []string
	for _, pod := range list.(*corev1.PodList).Items {
		for label := range pod.Labels {
			if group, found := strings.CutPrefix(label, api.LabelBesidePrefix); found {
				got = append(got, pod.Name+":"+group)
			}
		}
	}
	if slices.Sort(got); fmt.Sprint(got) != fmt.Sprint(want) {
		w.t.Fatalf("the waivers are %v, want %v", got, want)
	}
}

func (w *world) writes() int {
	return len(slices.DeleteFunc(w.builtin.Actions(), func(a clienttesting.Action) bool { return a.GetVerb() != "patch" }))
}
