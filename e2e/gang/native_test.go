package gang_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

const nativeAPI = "--runtime-config=scheduling.k8s.io/v1alpha2=true"

func onlyNative(t *testing.T) {
	t.Helper()
	backend.Only(t, cluster.Native)
	cluster.FullOnly(t)
	t.Parallel()
}

// ownCluster starts a cluster for one test.
func ownCluster(t *testing.T, options cluster.Options) *cluster.Cluster {
	t.Helper()
	c := cluster.New(options)
	must(t, c.Start(context.WithoutCancel(t.Context())))
	t.Cleanup(c.Stop)
	return c
}

// plainSite is a site without Muster.
func plainSite(t testing.TB, c *cluster.Cluster) *site {
	return &site{c, t, c.PlainNamespace(t)}
}

func (s *site) submitInOwnPodGroup(minimum int64, manifest string) {
	s.t.Helper()
	must(s.t, s.Client.Create(s.t.Context(), s.Backend.NewPodGroup(s.namespace, "own", minimum)))
	s.Create(s.t, s.namespace, strings.ReplaceAll(s.fill("train", manifest), "restartPolicy:", "schedulingGroup: {podGroupName: own}, restartPolicy:")).Must(s.t)
}

// waitForSchedulerToPass has a later pod placed, to show that the scheduler has seen all before it.
func (s *site) waitForSchedulerToPass() {
	s.t.Helper()
	later := plainSite(s.t, s.Cluster)
	later.addNodes(1, 1)
	later.submit("later", job(1, 1))
	s.WaitForReadyPods(s.t, later.namespace, 1)
}

func TestNativeLastWaveAndLateReplacement(t *testing.T) {
	onlyNative(t)
	t.Run("in a PodGroup that stays as it is", func(t *testing.T) {
		s := plainSite(t, standard)
		s.addNodes(1, 3)
		s.submitInOwnPodGroup(3, job(3, 3))
		pods := s.WaitForReadyPods(t, s.namespace, 3)
		s.succeed(pods[:2]...)
		s.delete(&pods[2])
		pending := client.MatchingFields{"status.phase": string(corev1.PodPending)}
		s.WaitForPods(t, s.namespace, 1, pending)
		s.waitForSchedulerToPass()
		must(t, expect("placed replacements", bound(s.WaitForPods(t, s.namespace, 1, pending)), 0))
	})
	t.Run("in Muster's", func(t *testing.T) {
		s := roomySite(t, standard)
		s.submit("train", job(3, 5))
		first := s.waitForRunning(3)
		name := s.waitForGangs(3)[0].GetName()
		s.succeed(first...)
		last := s.waitForRunning(2, first...)
		s.succeed(last[0])
		s.delete(&last[1])
		s.waitForRunning(1, last...)
		must(t, expect("name", s.waitForGangs(1)[0].GetName(), name))
		s.finish()
		s.waitForNothingLeft()
	})
}

func TestNativeJobIsResized(t *testing.T) {
	onlyNative(t)
	resize := func(s *site, pods int) error {
		return s.Client.Patch(t.Context(), &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "train"}},
			client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"parallelism":%d,"completions":%[1]d}}`, pods)))
	}
	control := plainSite(t, standard)
	control.addNodes(1, 4)
	control.submitInOwnPodGroup(2, job(2, 2))
	control.WaitForReadyPods(t, control.namespace, 2)
	if err := resize(control, 4); err == nil || !strings.Contains(err.Error(), "parallelism") {
		t.Errorf("a Job whose template names its gang: got %v, want a refusal", err)
	}

	s := &site{standard, t, standard.Namespace(t)}
	s.addNodes(1, 3)
	s.submit("train", job(5, 5))
	s.waitForRefusal(5)
	must(t, resize(s, 2)) // While it waits.
	running := s.waitForRunning(2)

	must(t, resize(s, 4))
	s.waitForRunning(1, running...)
	s.waitForGangs(2)
	s.addNodes(1, 1)
	running = s.waitForRunning(4)
	s.waitForGangs(4)

	must(t, resize(s, 2))
	s.WaitForPods(t, s.namespace, 2)
	s.delete(&running[1])
	s.waitForRunning(1, running...)
	s.waitForGangs(2)
}

func TestNativeWithItsOptionalGates(t *testing.T) {
	onlyNative(t)
	const gates = "--feature-gates=GangScheduling=true,WorkloadWithJob=true,WorkloadAwarePreemption=true"
	c := ownCluster(t, cluster.Options{
		Components: []cluster.Component{controllers.WithFlags(gates), cluster.Scheduler.WithFlags(gates), cluster.JobSet},
		Backend:    cluster.Native, APIServerFlags: []string{gates},
	})
	t.Run("the Job controller's gang is the only one", func(t *testing.T) {
		s := roomySite(t, c)
		s.submit("train", header("batch/v1", "Job", gangAsked+", muster.dev/start: leader-ready")+"spec: {"+jobSpec(3, 3)+"}")
		s.waitForRunning(3)
		must(t, expect("Muster's label", s.waitForGangs(3)[0].GetLabels()["muster.dev/managed"], ""))
	})
	t.Run("a JobSet's other pods do not wait for it", func(t *testing.T) {
		s := roomySite(t, c)
		s.submit("train", jobSet("", "replicatedJobs: ["+replicatedJob("driver", 1, 1, "")+", "+replicatedJob("workers", 2, 3, "")+"]"))
		s.waitForRunning(7)
		s.waitForGangs(1, 3, 3)
	})
	t.Run("a gang preempts with the priority of its pods", func(t *testing.T) {
		s := &site{c, t, c.Namespace(t)}
		s.addNodes(2, 1)
		s.Create(t, "", "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 90}").Must(t)
		s.submit("idle", job(2, 4))
		s.waitForRunning(2)
		s.Create(t, s.namespace, strings.ReplaceAll(s.fill("urgent", job(2, 4)), "restartPolicy:", "priorityClassName: urgent, restartPolicy:")).Must(t)
		podGroup := s.Backend.NewPodGroup(s.namespace, s.Backend.GroupOf(&s.WaitForReadyPods(t, s.namespace, 2, of("urgent"))[0]), 0)
		must(t, s.Client.Get(t.Context(), client.ObjectKeyFromObject(podGroup), podGroup))
		priority, _, _ := unstructured.NestedInt64(podGroup.Object, "spec", "priority")
		must(t, expect("priority", priority, 90))
	})
}

func TestNativeWithItsGatesOff(t *testing.T) {
	onlyNative(t)
	useNative := []string{"--gang-backend=native"}
	t.Run("in the API server", func(t *testing.T) {
		c := ownCluster(t, cluster.Options{APIServerFlags: []string{nativeAPI}, MusterFlags: useNative})
		s := &site{c, t, c.Namespace(t)}
		err := s.Create(t, s.namespace, s.fill("train", job(2, 2))).Err
		for _, want := range []string{"GenericWorkload", "GangScheduling", "--runtime-config", "[gang-backend]"} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a refusal that says %s", err, want)
			}
		}
	})
	// Nothing shows this at admission. The pods start one by one, and no controller removes the finalizer.
	t.Run("in the scheduler and the controller manager", func(t *testing.T) {
		c := ownCluster(t, cluster.Options{
			Components:     []cluster.Component{controllers, cluster.Scheduler},
			APIServerFlags: []string{nativeAPI, "--feature-gates=GenericWorkload=true"}, MusterFlags: useNative,
		})
		s := roomySite(t, c)
		s.submit("train", job(2, 2))
		s.waitForPodGroups(cluster.Native, 2)
		s.succeed(s.WaitForReadyPods(t, s.namespace, 2)...)
		s.waitForNone(cluster.Native.PodGroup)
	})
}

func TestNativeReplacementPreempts(t *testing.T) {
	onlyNative(t)
	withAndWithoutMuster(t, func(s *site) {
		s.createForTest("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 90}", s.namespace)
		node := s.addRack("a", 2)[0]
		s.Create(s.t, s.namespace, strings.ReplaceAll(s.fill("urgent", job(2, 2)), "restartPolicy:", "priorityClassName: "+s.namespace+", restartPolicy:")).Must(s.t)
		pods := s.WaitForReadyPods(s.t, s.namespace, 2)

		s.addRack("b", 1)
		s.submit("idle", header("batch/v1", "Job", "")+"spec: {"+jobSpec(1, 1)+"}")
		s.WaitForReadyPods(s.t, s.namespace, 1, of("idle"))
		s.patch(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}}, `{"spec":{"unschedulable":true}}`)
		lost := pods[slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.NodeName == node })]
		s.delete(&lost)
		s.WaitUntilGone(s.t, &lost)
		s.WaitForReadyPods(s.t, s.namespace, 2, of("urgent"))
	})
}
