package gang_test

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestFailedWriteIsAnEventAndIsRetried(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	podGroupCount := corev1.ResourceName("count/podgroups." + backend.PodGroup.Group)
	quota := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "no-pod-groups"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{podGroupCount: resource.MustParse("0")}},
	}
	must(t, s.Client.Create(t.Context(), quota))
	s.waitFor("the quota is in force", func(ctx context.Context) error {
		if err := s.Client.Get(ctx, client.ObjectKeyFromObject(quota), quota); err != nil {
			return err
		}
		return expect("counted resources", len(quota.Status.Used), 1)
	})

	workload := s.submit("train", job(2, 2))
	s.waitForEvent(workload, "FailedCreate", "exceeded quota")
	s.delete(quota)
	s.succeed(s.waitForRunning(2)...)
	s.waitForNothingLeft()
}

// forgedPod has Muster's label, and a plan that asks for all that the reconciler can do.
const forgedPod = `
apiVersion: v1
kind: Pod
metadata:
  name: %[1]s
  labels:
    muster.dev/managed: "true"
    training.kubeflow.org/job-name: %[2]s
    training.kubeflow.org/replica-type: worker
    training.kubeflow.org/replica-index: "1"
  annotations:
    muster.dev/plan: '{"v":1,"apiVersion":"kubeflow.org/v1","kind":"PyTorchJob","role":"worker","rankOffset":1,"gate":true,"address":"service",
      "gang":{"backend":%[5]q,"scheduler":%[6]q,"stage":%[4]q,"minAvailable":1,"budget":true}}'
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: %[2]s, uid: %[3]s, controller: true}]
spec:
  schedulerName: %[6]s
  containers: [{name: main, image: example.com/train:1}]`

func TestForgedPodsChangeNothing(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	withGang, without := s.submit("with-gang", pyTorchJob("")), s.submit("without", pyTorchJob(`muster.dev/gang: "false"`))
	defer s.remove(withGang)
	defer s.remove(without)
	s.WaitForReadyPods(t, s.namespace, 6)
	before := s.waitForGangs(3)[0]

	var forged []client.ObjectKey
	for i, stage := range []string{"", "invented"} {
		for _, victim := range []client.Object{withGang, without} {
			name := fmt.Sprintf("forged-%s-%d", victim.GetName(), i)
			pod := s.Create(t, s.namespace, fmt.Sprintf(forgedPod, name, victim.GetName(), victim.GetUID(), stage, backend.Name, backend.SchedulerName)).Must(t)
			must(t, expect("admission has put the forged pod into a gang", pod.GetLabels()[podGroupLabel] != "", true))
			forged = append(forged, client.ObjectKeyFromObject(pod))
		}
	}
	// Pods reach the reconciler in order, so it has seen the forged ones once it has served a later workload.
	defer s.remove(s.submit("later", job(2, 2)))
	s.WaitForReadyPods(t, s.namespace, 2, of("later"))

	must(t, expect("version of the PodGroup", s.versionOf(&s.waitForGangs(2, 3)[1]), s.versionOf(&before)))
	budgets, err := s.list(t.Context(), budgetKind)
	must(t, err)
	services, err := s.list(t.Context(), serviceKind, client.HasLabels{"muster.dev/managed"}, client.MatchingLabels{"muster.dev/kind": "PyTorchJob"})
	must(t, err)
	must(t, expect("budgets and Services", len(budgets)+len(services), 0))
	for _, key := range forged {
		var pod corev1.Pod
		must(t, s.Client.Get(t.Context(), key, &pod))
		must(t, expect("gates of "+pod.Name, len(pod.Spec.SchedulingGates), 1))
	}
}
