package reconciler

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

func refuse(p *corev1.Pod) {
	p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable}}
}

func schedule(p *corev1.Pod) {
	bind(p)
	p.Status.Conditions = nil
}

// wakes lets so many seconds pass, and returns those in which the waker wrote.
func (w *world) wakes(seconds int) (at []int) {
	for second := 1; second <= seconds; second++ {
		w.time.SetTime(w.time.Now().Add(time.Second))
		w.waker.tick(w.t.Context())
		for range w.calls() {
			at = append(at, second)
		}
	}
	return at
}

func refusedWorld(t testing.TB, backend, manifest string) (*world, []*corev1.Pod) {
	w := newWorld(t, backend)
	pods := w.run(manifest)
	w.change(refuse, pods...)
	w.settle()
	return w, pods
}

func TestRefusedGangsAreWokenEverLessOftenUntilRoomFrees(t *testing.T) {
	w, pods := refusedWorld(t, coscheduling, leaderWorkerSet(5, 2))
	expectEqual(t, "writes for five gangs", []int{1, 6, 26, 106, 226}, w.wakes(240))
	w.expectCalls()

	w.waker.stir()
	expectEqual(t, "writes after room has freed", []int{1, 6}, w.wakes(10))

	w.change(schedule, pods...)
	w.settle()
	w.waker.stir()
	expectEqual(t, "writes once they run", nil, w.wakes(300))
}

func TestRoomThatFreesUnseenIsFoundSoon(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.waker = newWaker(w.clients, []string{namespace})
	w.change(refuse, w.run(job("", jobSpec(2, 2)))...)
	w.settle()
	expectEqual(t, "writes", []int{1, 6, 16, 26}, w.wakes(30))
}

func TestNoWakeWhereItCannotHelp(t *testing.T) {
	w, _ := refusedWorld(t, "volcano", job("", jobSpec(2, 2)))
	expectEqual(t, "writes for a scheduler that notices room", nil, w.wakes(30))

	w, pods := refusedWorld(t, coscheduling, job("", jobSpec(2, 2)))
	w.deletePods(pods[0])
	w.settle()
	expectEqual(t, "writes for a gang that lacks a member", nil, w.wakes(30))
}

func TestEachStirIsFollowedByAWriteAndWritesStayApart(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		w, _ := refusedWorld(t, coscheduling, job("", jobSpec(2, 2)))
		sinceWrite, unanswered := 5, 0
		for _, stirs := range rapid.SliceOfN(rapid.Bool(), 20, 60).Draw(r, "seconds") {
			if stirs {
				w.waker.stir()
			}
			if sinceWrite++; stirs || unanswered > 0 {
				unanswered++
			}
			if len(w.wakes(1)) > 0 {
				if sinceWrite < 5 {
					r.Fatalf("two writes within %d seconds", sinceWrite)
				}
				sinceWrite, unanswered = 0, 0
			}
			if unanswered >= 5 {
				r.Fatal("no write within 5 seconds of free room")
			}
		}
	})
}

func TestOnlyChangesThatMayGiveRoomChangeANodesOffer(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*corev1.Node)
		want   bool
	}{
		"heartbeat": {func(n *corev1.Node) { n.Status.Conditions = []corev1.NodeCondition{{LastHeartbeatTime: metav1.Now()}} }, false},
		"cordon":    {func(n *corev1.Node) { n.Spec.Unschedulable = true }, true},
		"taint":     {func(n *corev1.Node) { n.Spec.Taints = []corev1.Taint{{Key: "a"}} }, true},
		"label":     {func(n *corev1.Node) { n.Labels = map[string]string{"a": "b"} }, true},
		"devices":   {func(n *corev1.Node) { n.Status.Allocatable = corev1.ResourceList{"gpu": resource.MustParse("8")} }, true},
	} {
		var after corev1.Node
		test.change(&after)
		expectEqual(t, name, test.want, newNode(&after).offer != newNode(&corev1.Node{}).offer)
	}
}
