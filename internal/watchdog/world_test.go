package watchdog

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
)

const gpu = "nvidia.com/gpu"

// world is an API server, a clock, and the leader of the moment.
type world struct {
	*testing.T
	dog      *Watchdog
	clock    *clocktesting.FakePassiveClock
	began    time.Time
	policies policy.Set
	jobs     map[string]*job
	nodes    int

	// log has what was written, each with the time since the world began.
	log      []string
	standing map[subject]*notice
	reads    int
	// outage fails every call.
	outage error
}

// job is a gang of three pods, with 8 GPUs each.
type job struct {
	*world
	w       *workload.Workload
	pods    []corev1.Pod
	version uint64
}

func newWorld(t *testing.T, policies ...string) *world {
	began := time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)
	w := &world{
		T: t, clock: clocktesting.NewFakePassiveClock(began), began: began, policies: build.Policies(policies...),
		jobs: map[string]*job{}, standing: map[subject]*notice{}, nodes: 4,
	}
	w.elect()
	return w
}

// elect starts a leader that remembers nothing.
func (w *world) elect() {
	w.dog = newWatchdog(w, w, w.clock, logr.Discard())
	for _, j := range w.jobs {
		j.show()
	}
}

func (w *world) pass(d time.Duration) {
	for range d / tick {
		w.clock.SetTime(w.clock.Now().Add(tick))
		w.dog.sweep(w.Context())
	}
}

func (w *world) expect(want ...string) {
	w.Helper()
	if got := strings.Join(w.log, "\n"); got != strings.Join(want, "\n") {
		w.Errorf("got:\n%s\nwant:\n%s", got, strings.Join(want, "\n"))
	}
	w.log = nil
}

func (w *world) now() metav1.Time { return metav1.NewTime(w.clock.Now()) }

// add creates a job, and puts its pods into these states.
func (w *world) add(name string, states ...podState) *job {
	j := &job{world: w, w: build.New("Job").Name(name).Pods(3).Limit(gpu, "8").Annotate(api.AnnotationGang, "true").Workload()}
	j.w.Meta.Namespace, j.w.Meta.UID, j.w.Meta.CreationTimestamp, j.w.Status.Observed = "team", types.UID(name), w.now(), true
	w.jobs[name] = j
	j.start(states...)
	return j
}

func (j *job) start(states ...podState) {
	j.pods, j.w.Status.Suspended = nil, false
	for at := range j.w.Positions() {
		p := j.w.Pod(at)
		p.Name, p.CreationTimestamp = fmt.Sprint(j.w.Meta.Name, len(j.pods)), j.now()
		j.pods = append(j.pods, *p)
	}
	j.set(states...)
}

// podState changes a pod as a scheduler or a kubelet would.
type podState func(*corev1.Pod, metav1.Time)

// set gives the pods these states. The last is for all the rest.
func (j *job) set(states ...podState) {
	for i := range j.pods {
		j.pods[i].Spec.NodeName = "node-0"
		states[min(i, len(states)-1)](&j.pods[i], j.now())
	}
	j.version++
	j.show()
}

func ready(p *corev1.Pod, now metav1.Time) {
	p.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: now}}}
}

func unplaced(p *corev1.Pod, _ metav1.Time) {
	p.Spec.NodeName, p.Status = "", corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "Insufficient " + gpu,
	}}}
}

func waiting(reason, message string) podState {
	return func(p *corev1.Pod, _ metav1.Time) {
		p.Status = corev1.PodStatus{Phase: corev1.PodPending, ContainerStatuses: []corev1.ContainerStatus{{
			Name: "main", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}},
		}}}
	}
}

var (
	pulling  = waiting("ContainerCreating", "")
	noImage  = waiting("ErrImagePull", "not found")
	noSecret = waiting("CreateContainerConfigError", `secret "a" not found`)
)

func crashed(restarts int32) podState {
	return func(p *corev1.Pod, now metav1.Time) {
		waiting("CrashLoopBackOff", "")(p, now)
		p.Status.Phase, p.Status.Conditions = corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: now}}
		container := &p.Status.ContainerStatuses[0]
		container.RestartCount, container.LastTerminationState.Terminated = restarts, &corev1.ContainerStateTerminated{ExitCode: 1, FinishedAt: now}
	}
}

func (j *job) snapshot() *diagnosis.Snapshot {
	s := &diagnosis.Snapshot{Now: j.clock.Now(), Workload: j.w, Pods: diagnosis.List[corev1.Pod]{Items: j.pods, Read: true}}
	s.Events.Read, s.Nodes.Read = true, true
	for i := range j.nodes {
		s.Nodes.Items = append(s.Nodes.Items, corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", i)},
			Status:     corev1.NodeStatus{Allocatable: corev1.ResourceList{"pods": resource.MustParse("9"), gpu: resource.MustParse("8")}},
		})
	}
	return s
}

// show plays the reconciler's caches.
func (j *job) show() {
	s := Sighting{
		Ref: Ref{j.w.Kind, "team", j.w.Meta.Name}, UID: j.w.Meta.UID, Created: j.w.Meta.CreationTimestamp.Time,
		State: diagnosis.Diagnose(j.snapshot()).State, Version: j.version,
	}
	for _, p := range j.pods {
		s.Crashing = s.Crashing || len(p.Status.ContainerStatuses) > 0 && p.Status.ContainerStatuses[0].RestartCount > 0
	}
	j.dog.Saw(s)
}

func (w *world) Cached(string) (policy.Set, map[string]string, bool) { return w.policies, nil, true }

func (w *world) EnabledNamespaces() []string { return []string{"team"} }

func (w *world) survey(func(*workload.Workload) policy.Selection) func(context.Context, Ref) (*diagnosis.Snapshot, error) {
	return func(_ context.Context, ref Ref) (*diagnosis.Snapshot, error) {
		w.reads++
		return w.jobs[ref.Name].snapshot(), w.outage
	}
}

func (w *world) unmanaged(context.Context, string) ([]*workload.Workload, error) {
	return nil, w.outage
}

func (w *world) recall(context.Context) (map[subject]*notice, error) {
	return maps.Clone(w.standing), w.outage
}

func (w *world) announce(_ context.Context, about subject, ref Ref, n *notice) error {
	if w.outage != nil {
		return w.outage
	}
	line := fmt.Sprint(w.clock.Since(w.began), " ", ref.Name, " ", n.reason, " ", n.cause)
	if n.count > 1 {
		line += fmt.Sprint(" x", n.count)
	}
	if w.log, w.standing[about] = append(w.log, line), n; n.reason != diagnosis.EventStuck {
		delete(w.standing, about)
	}
	return nil
}

func (w *world) suspend(_ context.Context, stuck *workload.Workload, record string) error {
	j := w.jobs[stuck.Meta.Name]
	j.w.Meta.Annotations[api.AnnotationSuspended], j.w.Status.Suspended, j.pods = record, true, nil
	j.set()
	return nil
}
