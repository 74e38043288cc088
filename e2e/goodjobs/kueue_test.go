package goodjobs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/sample"
)

const (
	kueueLabel = "kueue.x-k8s.io/queue-name"
	localQueue = "research"

	queues = `
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: %[1]s}
spec: {nodeLabels: {%[3]s}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: %[1]s}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [%[2]s, cpu, memory, google.com/tpu, nvidia.com/gpu, hugepages-2Mi]
    flavors:
    - name: %[1]s
      resources:
      - {name: %[2]s, nominalQuota: 100}
      - {name: cpu, nominalQuota: 100}
      - {name: memory, nominalQuota: 1Ti}
      - {name: google.com/tpu, nominalQuota: 100}
      - {name: nvidia.com/gpu, nominalQuota: 100}
      - {name: hugepages-2Mi, nominalQuota: 1Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: ` + localQueue + `}
spec: {clusterQueue: %[1]s}`
)

// useQueue creates a queue with quota to spare, whose one flavor has these node labels.
func (s *site) useQueue(nodeLabels string) {
	s.t.Helper()
	s.create(fmt.Sprintf(queues, s.namespace, s.slot(), nodeLabels))
}

// Kueue's patch brings the flavor's selector, by which two pods are too few for their slice. A refusal
// would reach only Kueue.
func TestKueueResumesAJobAndTheUserIsTold(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"Job", "JobSet", "MPIJob", "PyTorchJob"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			offAndOn(t, withKueue.get(t), func(s *site) {
				s.addSlice(v6e, "4x4", 4)
				s.useQueue(acceleratorLabel + ": " + v6e + ", " + topologyLabel + ": 4x4")
				workload := s.submit(s.onSlots(build.New(kind)).Limit("google.com/tpu", "4").Label(kueueLabel, localQueue))
				s.observe("topology: %s", s.running(2)[0].Spec.NodeSelector[topologyLabel])
				if s.muster {
					s.waitForWarning(workload, "[tpu-hosts]")
				}
			})
		})
	}
}

func (s *site) waitForWarning(workload client.Object, text string) {
	s.t.Helper()
	cluster.WaitFor(s.t, "the workload has a warning Event with "+text, func(ctx context.Context) error {
		var events corev1.EventList
		err := s.Client.List(ctx, &events, client.InNamespace(s.namespace),
			client.MatchingFields{"involvedObject.uid": string(workload.GetUID()), "type": corev1.EventTypeWarning})
		if err == nil && !slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return strings.Contains(e.Message, text) }) {
			return fmt.Errorf("it has %d others", len(events.Items))
		}
		return err
	})
}

// Kueue labels each pod with leaderworkerset-NAME-GROUP-HASH, and a pod whose label is refused stays gated.
func TestAPolicyQueuesNoLeaderWorkerSetThatKueueCannotName(t *testing.T) {
	t.Parallel()
	for length, queue := range map[int]string{39: localQueue, 40: ""} {
		t.Run(fmt.Sprint(length), func(t *testing.T) {
			t.Parallel()
			offAndOn(t, withKueue.get(t), func(s *site) {
				s.addPool(2, nil)
				s.useQueue(corev1.LabelOSStable + ": linux")
				s.usePolicy("queue: {provider: kueue, name: " + localQueue + "}")
				workload := s.submit(s.onSlots(build.New("LeaderWorkerSet").Name(sample.Letters(length))))
				s.running(2)
				if got := workload.GetLabels()[kueueLabel]; s.muster && got != queue {
					s.t.Errorf("the queue is %q, want %q", got, queue)
				}
			})
		})
	}
}
