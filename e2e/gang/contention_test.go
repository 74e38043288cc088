package gang_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

func TestGangOfFourWaitsForItsFourthNode(t *testing.T) {
	t.Parallel()
	s := &site{standard, t, standard.Namespace(t)}
	s.addNodes(3, 1)
	workload := s.submit("train", job(4, 4))
	s.waitForGangs(4)
	s.waitForRefusal(4)

	s.addNodes(1, 1)
	s.WaitForReadyPods(t, s.namespace, 4)
	s.waitForEvent(workload, "CreatedPodGroup", "Created PodGroup train-")

	s.remove(workload)
	s.waitForNothingLeft()
}

func TestUrgentGangPreempts(t *testing.T) {
	standard.ParallelWithPreemption(t)
	s := &site{standard, t, standard.Namespace(t)}
	s.addNodes(2, 1)
	s.MakeRoomInQueue(t, map[corev1.ResourceName]string{s.slot(): "2"})
	// Volcano and KAI preempt only their own pods.
	s.submitWith("schedulerName: "+backend.SchedulerName, "filler", header("batch/v1", "Job", "")+"spec: {"+jobSpec(2, 2)+"}")
	s.WaitForReadyPods(t, s.namespace, 2)

	s.submitWith("priorityClassName: "+s.urgentClass(), "urgent", job(2, 2))
	s.WaitForReadyPods(t, s.namespace, 2, of("urgent"))
}

// submitWith creates a workload whose pods have one more field in their spec.
func (s *site) submitWith(field, name, manifest string) {
	s.t.Helper()
	s.Create(s.t, s.namespace, strings.ReplaceAll(s.fill(name, manifest), "containers:", field+", containers:")).Must(s.t)
}

// urgentClass creates a PriorityClass. On KAI a pod without one has 50, and from 100 on a gang needs a quota.
func (s *site) urgentClass() string {
	s.t.Helper()
	return s.Create(s.t, "", "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: "+s.namespace+"}, value: 90}").Must(s.t).GetName()
}

func TestTwoGangsTakeTurns(t *testing.T) { forEachKind(t, takeTurns) }

// takeTurns submits two gangs that each need three of the four nodes.
func takeTurns(t *testing.T, c *cluster.Cluster, k kind) {
	s := &site{c, t, c.Namespace(t)}
	s.addNodes(4, 1)
	holders := s.watchHolders()
	workloads := map[string]*unstructured.Unstructured{"a": s.submit("a", k.manifest), "b": s.submit("b", k.manifest)}

	running := s.waitForRunning(3)
	first, waiting := "a", "b"
	if running[0].Labels["app"] == "b" {
		first, waiting = "b", "a"
	}
	s.WaitForReadyPods(t, s.namespace, 3, of(first))
	s.waitForRefusal(3, of(waiting))
	must(t, expect("workloads that have had a node", holders(), first))

	s.remove(workloads[first])
	s.WaitForReadyPods(t, s.namespace, 3, of(waiting))
	s.remove(workloads[waiting])
	s.waitForNothingLeft()
}

// watchHolders notes each workload of which a pod gets a node, even for a moment. The result ends the watch and names them.
func (s *site) watchHolders() func() string {
	s.t.Helper()
	watcher, err := s.Client.Watch(s.t.Context(), &corev1.PodList{}, client.InNamespace(s.namespace))
	must(s.t, err)
	holders := sets.New[string]()
	var watching sync.WaitGroup
	watching.Go(func() {
		for event := range watcher.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok && pod.Spec.NodeName != "" {
				holders.Insert(pod.Labels["app"])
			}
		}
	})
	return func() string {
		watcher.Stop()
		watching.Wait()
		return strings.Join(sets.List(holders), " and ")
	}
}

func TestTwoGangsSplitTheNodesWithoutMuster(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	forEachKind(t, func(t *testing.T, c *cluster.Cluster, k kind) {
		s := &site{c, t, c.PlainNamespace(t)}
		s.addNodes(4, 1)
		defer s.remove(s.submit("a", k.manifest))
		defer s.remove(s.submit("b", k.manifest))
		s.waitFor("a workload holds some of its nodes, and cannot get the rest", func(ctx context.Context) error {
			a, errA := s.Pods(ctx, s.namespace, of("a"))
			b, errB := s.Pods(ctx, s.namespace, of("b"))
			return cmp.Or(errors.Join(errA, errB), expect("nodes in use", bound(a)+bound(b), 4), expect("both hold nodes", min(bound(a), bound(b)) > 0, true))
		})
	})
}
