package goodjobs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/rand"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

const (
	acceleratorLabel = "cloud.google.com/gke-tpu-accelerator"
	topologyLabel    = "cloud.google.com/gke-tpu-topology"
	poolLabel        = "cloud.google.com/gke-nodepool"
	v6e              = "tpu-v6e-slice"

	fillerLabel = "filler"
)

// notFillers selects the pods of workloads.
var notFillers = func() client.ListOption {
	selector, err := labels.Parse("!" + fillerLabel)
	utilruntime.Must(err)
	return client.MatchingLabelsSelector{Selector: selector}
}()

// onSlots has each pod take one of the site's slots.
func (s *site) onSlots(b build.Builder) build.Builder {
	return b.Limit(s.slot(), "1")
}

// addPool adds a node pool whose hosts each have one slot, and devices of every sort.
func (s *site) addPool(hosts int, nodeLabels map[string]string) {
	s.t.Helper()
	node := cluster.Node{
		Labels:   map[string]string{poolLabel: "pool-" + rand.String(10)},
		Capacity: map[corev1.ResourceName]string{s.slot(): "1", "google.com/tpu": "8", "nvidia.com/gpu": "8", "hugepages-2Mi": "1Gi"},
	}
	maps.Copy(node.Labels, nodeLabels)
	for range hosts {
		must(s.t, s.CreateNode(s.t.Context(), node))
	}
}

func (s *site) addSlice(accelerator, topology string, hosts int) {
	s.t.Helper()
	s.addPool(hosts, map[string]string{acceleratorLabel: accelerator, topologyLabel: topology})
}

// fill takes so many slots with bare pods of no priority, and returns those once they run. They go to the
// scheduler that the side's gangs will, since Volcano and KAI preempt only their own pods.
func (s *site) fill(slots int) []corev1.Pod {
	s.t.Helper()
	scheduler := corev1.DefaultSchedulerName
	if s.muster && s.Backend.Is(cluster.Volcano, cluster.KAI) {
		scheduler = s.Backend.SchedulerName
	}
	for range slots {
		s.create(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {generateName: filler-, labels: {%s: "true"}}
spec: {schedulerName: %s, restartPolicy: Never, containers: [{name: main, image: filler, resources: {limits: {%s: 1}}}]}`, fillerLabel, scheduler, s.slot()))
	}
	return s.WaitForReadyPods(s.t, s.namespace, slots, client.HasLabels{fillerLabel})
}

// useQuota gives the namespace a quota, and waits until it is counted.
func (s *site) useQuota(hard string) {
	s.t.Helper()
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "quota"}}
	s.create("{apiVersion: v1, kind: ResourceQuota, metadata: {name: quota}, spec: {hard: {" + hard + "}}}")
	cluster.WaitFor(s.t, "the quota is counted", func(ctx context.Context) error {
		err := s.Client.Get(ctx, client.ObjectKeyFromObject(quota), quota)
		if err == nil && len(quota.Status.Used) == 0 {
			return fmt.Errorf("its status is %v", quota.Status)
		}
		return err
	})
}

// waitUntilRefused waits until the scheduler has found no place for at least so many pods.
func (s *site) waitUntilRefused(count int) {
	s.t.Helper()
	cluster.WaitFor(s.t, "the scheduler has refused the pods", func(ctx context.Context) error {
		pods, err := s.Pods(ctx, s.namespace)
		refused := slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
			return !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
				return c.Reason == corev1.PodReasonUnschedulable || c.Reason == "Schedulable" // Volcano's word for one that waits for its gang.
			})
		})
		if err == nil && len(refused) < count {
			return fmt.Errorf("it has refused %d of %d", len(refused), count)
		}
		return err
	})
}

func (s *site) succeed(pods ...corev1.Pod) {
	s.t.Helper()
	for i := range pods {
		s.SucceedPod(s.t, &pods[i])
	}
}

// withoutGangs takes the gang back end away, which leaves Muster as it is installed by default.
func (s *site) withoutGangs() {
	s.t.Helper()
	s.usePolicy("gang: {backend: none}")
}
