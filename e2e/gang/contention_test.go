package gang_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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
	t.Parallel()
	s := &site{standard, t, standard.Namespace(t)}
	s.addNodes(2, 1)
	s.submit("filler", header("batch/v1", "Job", "")+"spec: {"+jobSpec(2, 2)+"}")
	s.WaitForReadyPods(t, s.namespace, 2)

	s.Create(t, "", "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: "+s.namespace+"}, value: 1000}").Must(t)
	s.Create(t, s.namespace, strings.Replace(s.fill("urgent", job(2, 2)), "restartPolicy:", "priorityClassName: "+s.namespace+", restartPolicy:", 1)).Must(t)
	s.WaitForReadyPods(t, s.namespace, 2, of("urgent"))
}

func TestTwoGangsTakeTurns(t *testing.T) {
	forEachKind(t, func(t *testing.T, c *cluster.Cluster, k kind) {
		s := &site{c, t, c.Namespace(t)}
		s.addNodes(4, 1)
		workloads := map[string]*unstructured.Unstructured{"a": s.submit("a", k.manifest), "b": s.submit("b", k.manifest)}

		running := s.waitForRunning(3)
		first, waiting := "a", "b"
		if running[0].Labels["app"] == "b" {
			first, waiting = "b", "a"
		}
		s.WaitForReadyPods(t, s.namespace, 3, of(first))
		s.waitForRefusal(3, of(waiting))

		s.remove(workloads[first])
		s.WaitForReadyPods(t, s.namespace, 3, of(waiting))
		s.remove(workloads[waiting])
		s.waitForNothingLeft()
	})
}

func TestTwoGangsSplitTheNodesWithoutMuster(t *testing.T) {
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
