package gang_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

const withBudget = "gang: {disruptionBudget: true}"

func TestWholeLife(t *testing.T) {
	forEachKind(t, func(t *testing.T, c *cluster.Cluster, k kind) {
		s := roomySite(t, c)
		s.usePolicy(withBudget)
		workload := s.submit("train", k.manifest)
		pods := s.waitForRunning(3)

		s.expectNoEviction(pods)

		// The PodGroup is deleted by hand.
		podGroup := s.waitForGangs(3)[0]
		s.delete(&podGroup)
		s.waitForGangOf(workload, podGroup)

		// A pod is replaced.
		if k.keepsFailed {
			s.delete(&pods[2])
		} else {
			s.kill(&pods[2])
		}
		pods = s.waitForRunning(3, pods[2])

		if k.suspend != "" {
			s.patch(workload, k.suspend, true)
			s.waitForNothingLeft()
			s.patch(workload, k.suspend, false)
			pods = s.waitForRunning(3, pods...)
		}

		// The workload is deleted and created again.
		podGroup = s.waitForGangs(3)[0]
		s.remove(workload)
		workload = s.submit("train", k.manifest)
		s.waitForRunning(3, pods...)
		s.waitForGangOf(workload, podGroup)

		if k.suspend == "" {
			s.remove(workload)
		} else {
			s.finish()
		}
		s.waitForNothingLeft()
	})
}

// kill fails a pod with an exit code that is worth a retry.
func (s *site) kill(pod *corev1.Pod) {
	s.t.Helper()
	s.UpdatePodStatus(s.t, pod, func(status *corev1.PodStatus) {
		status.Phase, status.Conditions = corev1.PodFailed, nil
		container := &status.ContainerStatuses[0]
		container.Ready, container.State = false, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137}}
	})
}

// finish has all pods succeed. Some controllers delete the rest once the leader has.
func (s *site) finish() {
	s.t.Helper()
	succeeded := client.RawPatch(types.MergePatchType, []byte(`{"status":{"phase":"Succeeded"}}`))
	s.waitFor("the PodGroup is gone", func(ctx context.Context) error {
		running, err := s.Pods(ctx, s.namespace, client.MatchingFields{"status.phase": string(corev1.PodRunning)})
		for _, pod := range slices.Backward(running) {
			err = cmp.Or(err, client.IgnoreNotFound(s.Client.Status().Patch(ctx, &pod, succeeded)))
		}
		podGroups, listErr := s.list(ctx, s.Backend.PodGroup)
		return cmp.Or(err, listErr, expect("PodGroups", len(podGroups), 0))
	})
}

// waitForGangOf waits until the only PodGroup is the workload's own, and not the former one.
func (s *site) waitForGangOf(workload *unstructured.Unstructured, former unstructured.Unstructured) {
	s.t.Helper()
	s.waitFor("the workload has a new PodGroup", func(ctx context.Context) error {
		podGroups, err := s.list(ctx, s.Backend.PodGroup)
		if err := cmp.Or(err, expect("PodGroups", len(podGroups), 1)); err != nil {
			return err
		}
		return cmp.Or(expect("it is new", podGroups[0].GetUID() != former.GetUID(), true),
			expect("the workload owns it", s.owns(workload, &podGroups[0]), true))
	})
}

// owns says whether a workload controls a PodGroup. A native one it only owns, since Kubernetes would not let its controller be resized.
func (s *site) owns(workload, podGroup client.Object) bool {
	owners := podGroup.GetOwnerReferences()
	return len(owners) == 1 && owners[0].UID == workload.GetUID() && metav1.IsControlledBy(podGroup, workload) == (s.Backend != cluster.Native)
}

// expectNoEviction first waits for the budget's status, since one without it refuses every eviction.
func (s *site) expectNoEviction(pods []corev1.Pod) {
	s.t.Helper()
	s.waitFor("the budget counts the pods", func(ctx context.Context) error {
		var budget policyv1.PodDisruptionBudget
		err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: pods[0].Labels[podGroupLabel]}, &budget)
		return cmp.Or(err, expect("healthy pods", int(budget.Status.CurrentHealthy), len(pods)),
			expect("observed generation", budget.Status.ObservedGeneration, budget.Generation))
	})
	for _, pod := range pods {
		if err := s.evict(pod); !apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause) {
			s.t.Errorf("evict %s: got %v, want a refusal by the budget", pod.Name, err)
		}
	}
}

func (s *site) evict(pod corev1.Pod) error {
	return s.Clientset.PolicyV1().Evictions(s.namespace).Evict(s.t.Context(), &policyv1.Eviction{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: pod.Name},
	})
}

func TestBudgetCoversALateLauncherAndGoesWithTheJob(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	s.usePolicy(withBudget)
	s.submit("train", mpiJob("v2beta1", "launcherCreationPolicy: WaitForWorkersReady, runPolicy: {cleanPodPolicy: None}"))
	pods := s.waitForRunning(3)
	s.expectNoEviction(pods)

	s.succeed(pods[0]) // The workers go on idling, and must not block a drain.
	s.waitForNone(budgetKind)
	must(t, s.evict(pods[1]))
	must(t, s.evict(pods[2]))
	s.waitForNothingLeft()
}

func TestJobSetRestart(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	s.usePolicy(withBudget)
	workload := s.submit("train", jobSet(`muster.dev/restart: group, muster.dev/max-restarts: "1"`, "replicatedJobs: ["+replicatedJob("workers", 2, 2, "")+"]"))
	pods := s.waitForRunning(4)
	podGroup := s.waitForGangs(4)[0]

	s.FailPod(t, &pods[0])
	pods = s.waitForRunning(4, pods...)
	s.waitForGangOf(workload, podGroup)
	s.waitForGangs(4)

	s.FailPod(t, &pods[0])
	s.waitForNothingLeft()
}

func TestLWSScalesAndRollsWithSurge(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	workload := s.submit("serve", leaderWorkerSet("", 2,
		"rolloutStrategy: {type: RollingUpdate, rollingUpdateConfiguration: {maxSurge: 1, maxUnavailable: 0}}"))
	old := s.waitForRunning(2)

	s.patch(workload, `{"spec":{"leaderWorkerTemplate":{"size":3}}}`)
	s.waitForEvent(workload, "DeletedPodGroup", "serve-1-") // The surge has come and gone.
	s.waitForRunning(3, old...)
	s.waitForGangs(3)

	s.patch(workload, `{"spec":{"replicas":2}}`)
	s.waitForRunning(6)
	s.waitForGangs(3, 3)
	s.patch(workload, `{"spec":{"replicas":0}}`)
	s.waitForNothingLeft()
}

func TestMinimumAboveThePodsFollowsAResize(t *testing.T) {
	t.Parallel()
	s := &site{standard, t, standard.Namespace(t)}
	s.addNodes(1, 3)
	workload := s.submit("train", header("kubeflow.org/v1", "PyTorchJob", "")+
		"spec: {elasticPolicy: {rdzvBackend: c10d, minReplicas: 1, maxReplicas: 4}, runPolicy: {schedulingPolicy: {minAvailable: 4}}, "+
		"pytorchReplicaSpecs: {"+replicas("Worker", 3)+"}}")
	scale := func(workers int) {
		s.patch(workload, `{"spec":{"pytorchReplicaSpecs":{"Worker":{"replicas":%d}}}}`, workers)
	}
	waitForMinimum := func(minimum int64) {
		if backend != cluster.Native { // There a minimum changes only when a pod would hang otherwise.
			s.waitForGangs(minimum)
		}
	}
	s.waitForRunning(3)
	scale(2)
	waitForMinimum(2)
	s.WaitForPods(t, s.namespace, 2)

	scale(4) // The job takes what room there is.
	s.waitForRunning(3)
	waitForMinimum(2)
	s.addNodes(1, 1)
	s.WaitForReadyPods(t, s.namespace, 4)
	waitForMinimum(4)

	s.remove(workload)
	s.waitForNothingLeft()
}

func TestCronJobRunsOverlap(t *testing.T) {
	t.Parallel()
	s := roomySite(t, standard)
	cron := s.Create(t, s.namespace, s.fill("nightly", cronJob(2))).Must(t)
	earlier := s.startRun(cron)
	first := s.waitForRunning(2)
	// The new schedule has a missed run of its own. A second write now could make the controller lose track of it.
	s.patch(cron, `{"spec":{"schedule":"1 0 1 1 *","jobTemplate":{"spec":{"parallelism":3,"completions":3}}}}`)
	later := s.waitForRun(cron, earlier)
	second := s.waitForRunning(3, first...)
	podGroups := s.waitForGangs(2, 3)

	s.succeed(first...)
	s.waitForGangOf(later, podGroups[0])
	s.succeed(second...)
	s.waitForNothingLeft()
}

// This test stops Muster, so it runs alone.
func TestMusterRestartsInTheMiddle(t *testing.T) {
	s := roomySite(t, standard)
	s.usePolicy(withBudget)
	for _, name := range []string{"ends", "goes-on", "loses-its-group"} {
		s.submit(name, job(2, 2))
	}
	pods := s.waitForRunning(6)
	settled := s.podGroupOf(pods[2])

	s.Muster.Stop()
	s.succeed(pods[:2]...)
	for i := range pods[:2] {
		s.delete(&pods[i]) // Now no pod leads to the objects that are left.
	}
	s.delete(s.podGroupOf(pods[4]))
	s.Muster.Start(t)

	s.waitFor("only the running Jobs have PodGroups and budgets", func(ctx context.Context) error {
		var names []string
		for _, kind := range []schema.GroupVersionKind{s.Backend.PodGroup, budgetKind} {
			objects, err := s.list(ctx, kind)
			if err != nil {
				return err
			}
			for _, object := range objects {
				names = append(names, object.GetLabels()["muster.dev/workload"])
			}
		}
		return expect("workloads", fmt.Sprint(names), "[goes-on loses-its-group goes-on loses-its-group]")
	})
	must(t, expect("version of the settled PodGroup", s.versionOf(s.podGroupOf(pods[2])), s.versionOf(settled)))
	s.succeed(s.waitForRunning(4)...)
	s.waitForNothingLeft()
}
