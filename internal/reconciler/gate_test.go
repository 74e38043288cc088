package reconciler

import (
	"errors"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clienttesting "k8s.io/client-go/testing"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
)

const (
	rack       = "example.com/rack"
	withinRack = leaderReady + ", muster.dev/same-topology: " + rack
)

var ownGate = corev1.PodSchedulingGate{Name: api.GateLeaderReady}

func (w *world) expectGated(want int) {
	w.t.Helper()
	w.settle()
	gated := slices.DeleteFunc(w.listPods(), func(p corev1.Pod) bool { return !slices.Contains(p.Spec.SchedulingGates, ownGate) })
	expectEqual(w.t, "gated pods", want, len(gated))
}

func (w *world) labelNode(labels map[string]string) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", Labels: labels}}
	_ = w.cluster.Delete(w.t.Context(), node)
	utilruntime.Must(w.cluster.Create(w.t.Context(), node))
}

func TestGateIsLiftedOnceTheLeaderIsReady(t *testing.T) {
	for name, text := range map[string]string{"Job": job(leaderReady, jobSpec(3, 3)), "PyTorchJob": pyTorchJob(leaderReady, 2, "")} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, gang.None)
			pods := w.run(text)
			w.change(bind, pods[0])
			w.expectGated(2)

			w.change(becomeReady, pods[0])
			w.restart()
			w.catchUp()
			utilruntime.Must(errors.Join(w.pass(), w.pass()))
			expectEqual(t, "calls", []string{"patch pods", "patch pods"}, w.calls())
			w.expectGated(0)
			w.expectEvent("Normal LeaderReady")
		})
	}
}

func TestEachGroupWaitsForItsOwnLeader(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(jobSet(leaderReady, 2, jobSpec(3, 3)))
	w.change(becomeReady, pods[3])
	w.expectGated(2)
	expectEqual(t, "gates in the first group", []corev1.PodSchedulingGate{ownGate}, w.getPod(pods[1].Name).Spec.SchedulingGates)
}

func TestLeaderThatCannotReleaseItsGroup(t *testing.T) {
	for name, change := range map[string]func(*corev1.Pod){
		"has failed":     fail,
		"is terminating": func(p *corev1.Pod) { p.DeletionTimestamp = new(metav1.Now()) },
		"is forged":      func(p *corev1.Pod) { p.OwnerReferences[0].UID = "other" },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, coscheduling)
			leader := w.run(pyTorchJob(leaderReady, 2, ""))[0]
			w.change(becomeReady, leader)
			w.change(change, leader)
			w.expectGated(2)
		})
	}
}

func TestLeaderThatHasSucceededReleasesLaterPods(t *testing.T) {
	t.Run("its pod is there", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.change(succeed, w.run(job(leaderReady, jobSpec(3, 3)))[0])
		w.expectGated(0)
	})
	t.Run("its pod is gone", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.labelNode(map[string]string{rack: "r1"})
		pods := w.run(jobSet(withinRack, 1, jobSpec(3, 3)))
		w.deletePods(pods[0])
		w.change(func(p *corev1.Pod) { p.Spec.SchedulingGates, p.Spec.NodeName = nil, "node" }, pods[1])
		w.patch(jobKind.GroupVersionResource(), "train-workers-0", `{status: {succeeded: 1, completedIndexes: "0"}}`)
		w.expectGated(0)
		expectEqual(t, "node selector", map[string]string{rack: "r1"}, w.getPod(pods[2].Name).Spec.NodeSelector)
	})
}

func TestLeaderWhoseIndexHasFailedIsAnEvent(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.deletePods(w.run(job(leaderReady, jobSpec(3, 3)))[0])
	w.edit(`{status: {failedIndexes: "0"}}`)
	w.expectGated(2)
	w.expectEvent("Warning LeaderFailed")
}

func TestReleasedPodIsPinnedAndKeepsWhatItHad(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.labelNode(map[string]string{rack: "r1"})
	pods := w.run(job(withinRack, jobSpec(3, 3)))
	otherGate := corev1.PodSchedulingGate{Name: "example.com/data"}
	w.change(func(p *corev1.Pod) {
		p.Spec.NodeSelector, p.Spec.SchedulingGates = map[string]string{"pool": "gpu"}, []corev1.PodSchedulingGate{otherGate, ownGate}
	}, pods[1])
	w.change(func(p *corev1.Pod) { p.Spec.NodeSelector = map[string]string{rack: "r2"} }, pods[2])
	w.change(becomeReady, pods[0])

	w.expectGated(0)
	expectEqual(t, "node selector", map[string]string{"pool": "gpu", rack: "r1"}, w.getPod(pods[1].Name).Spec.NodeSelector)
	expectEqual(t, "gates", []corev1.PodSchedulingGate{otherGate}, w.getPod(pods[1].Name).Spec.SchedulingGates)
	expectEqual(t, "the user's own value", map[string]string{rack: "r2"}, w.getPod(pods[2].Name).Spec.NodeSelector)
	w.expectEvent("Warning TopologyConflict")
}

func TestNodeWithoutTheLabelIsAnEvent(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.labelNode(nil)
	w.change(becomeReady, w.run(job(withinRack, jobSpec(3, 3)))[0])
	w.expectGated(2)
	w.expectEvent("Warning TopologyLabelMissing The leader of train is on node node, which has no label " + rack)
	expectEqual(t, "next pass", labelRetry, w.revisit)

	w.labelNode(map[string]string{rack: "r1"})
	w.expectGated(0)
}

func TestGateThatTheWorkloadDidNotAskForStays(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.submit(job("", jobSpec(2, 2)))
	w.createPod(w.workload.Roles[0].First(), becomeReady)
	w.createPod(w.workload.Roles[0].Last(), forgePlan(`"kind":`, `"gate":true,"kind":`))
	w.expectGated(1)
}

func TestGateFromBeforeAnEditIsLifted(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(pyTorchJob(leaderReady, 2, ""))
	w.replace(pyTorchJob("", 2, ""))
	w.expectGangs(1, 1)
	w.change(becomeReady, pods[0])
	w.expectGated(0)
}

func TestFailedReleaseIsRetriedForThosePodsAlone(t *testing.T) {
	w := newWorld(t, gang.None)
	pods := w.run(pyTorchJob(leaderReady, 3, ""))
	w.change(becomeReady, pods[0])
	refused := pods[2].Name
	w.podAPI.PrependReactor("patch", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
		return action.(clienttesting.PatchAction).GetName() == refused, nil, errors.New("denied")
	})
	w.catchUp()
	if w.pass() == nil {
		t.Error("the pass asks for no retry")
	}
	w.expectEvent("Warning FailedUpdate Cannot lift the gate of pod " + refused)

	refused = ""
	w.calls()
	utilruntime.Must(w.pass())
	expectEqual(t, "calls", []string{"patch pods"}, w.calls())
}
