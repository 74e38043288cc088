package gang_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/e2e/cluster"
)

// Coscheduling's own retry comes long after a wait has given up. This test is not parallel, since any
// other's pods and PodGroups would wake the scheduler too.
func TestWaitingGangStartsWhenRoomFrees(t *testing.T) {
	stranger := func(s *site) *corev1.Pod {
		s.addNodes(1, 1)
		elsewhere := s.PlainNamespace(s.t)
		s.Create(s.t, elsewhere, s.fill("stranger", header("batch/v1", "Job", "")+"spec: {template: $POD}")).Must(s.t)
		return &s.WaitForReadyPods(s.t, elsewhere, 1)[0]
	}
	for name, withhold := range map[string]func(*site) (free func()){
		"an unmanaged pod ends": func(s *site) func() {
			pod := stranger(s)
			return func() { s.succeed(*pod) }
		},
		"a node joins": func(s *site) func() {
			return func() { s.addNodes(1, 1) }
		},
		"a node is uncordoned": func(s *site) func() {
			name := s.AddNode(s.t, cluster.Node{Capacity: map[corev1.ResourceName]string{s.slot(): "1"}})
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
			s.patch(node, `{"spec":{"unschedulable":true}}`)
			return func() { s.patch(node, `{"spec":{"unschedulable":false}}`) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := &site{standard, t, standard.Namespace(t)}
			free := withhold(s)
			s.addNodes(1, 1)
			s.submit("train", job(2, 2))
			if s.Backend == cluster.Coscheduling {
				s.waitForRetry()
			} else {
				s.waitForRefusal(2)
			}
			free()
			s.WaitForReadyPods(t, s.namespace, 2)
		})
	}
}

func TestElasticJobStartsSmallAndGrows(t *testing.T) {
	t.Parallel()
	s := &site{standard, t, standard.Namespace(t)}
	s.addNodes(2, 1)
	s.submit("train", header("kubeflow.org/v1", "PyTorchJob", "")+
		"spec: {elasticPolicy: {minReplicas: 2, maxReplicas: 4}, pytorchReplicaSpecs: {"+replicas("Worker", 4)+"}}")
	s.waitForGangs(2)
	s.waitForRunning(2)
	s.addNodes(1, 1)
	s.waitForRunning(3)
}
