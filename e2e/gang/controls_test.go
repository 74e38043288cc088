package gang_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

// These tests show, without Muster, the habits of the schedulers that Muster works around.

// createVolcanoPair makes a PodGroup of two bare pods, one for each of the racks a and b.
func (s *site) createVolcanoPair(task, resources string) {
	s.t.Helper()
	must(s.t, s.Client.Create(s.t.Context(), s.Backend.NewPodGroup(s.namespace, "pair", 2)))
	for _, rack := range []string{"a", "b"} {
		s.Create(s.t, s.namespace, fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {name: %[1]s, annotations: {scheduling.k8s.io/group-name: pair, volcano.sh/task-spec: %[2]q}}
spec: {schedulerName: volcano, nodeSelector: {%[3]s: %[4]s-%[1]s}, containers: [{name: main, image: example.com/train:1, resources: {%[5]s}}]}`,
			rack, task, rackLabel, s.namespace, resources)).Must(s.t)
	}
}

func TestVolcanoSharesRefusedNodesWithinATask(t *testing.T) {
	backend.Only(t, cluster.Volcano)
	t.Parallel()
	pair := func(task string) *site {
		s := plainSite(t, standard)
		s.addRack("a", 1)
		s.addRack("b", 1)
		s.createVolcanoPair(task, fmt.Sprintf("limits: {%s: 1}", s.slot()))
		return s
	}
	named := pair("worker")
	named.waitForRefusal(2)
	nameless := pair("")
	nameless.WaitForReadyPods(t, nameless.namespace, 2)
	must(t, expect("placed pods of one task", bound(named.WaitForPods(t, named.namespace, 2)), 0))
}

func TestVolcanoCountsAPodWithoutRequestsAsPlaced(t *testing.T) {
	backend.Only(t, cluster.Volcano)
	t.Parallel()
	s := plainSite(t, standard)
	s.addRack("a", 1)
	s.createVolcanoPair("", "")
	s.WaitForReadyPods(t, s.namespace, 1)
}

// Muster would hand other tests' gangs to this Topology, so this test runs alone.
func TestKAITopologyWithoutALevel(t *testing.T) {
	backend.Only(t, cluster.KAI)
	submit := func(s *site) {
		s.createForTest("{apiVersion: kai.scheduler/v1alpha1, kind: Topology, metadata: {name: %s}, spec: {levels: [{nodeLabel: %s}]}}", s.namespace, rackLabel)
		s.addRack("a", 2)
		s.submitToScheduler(header("batch/v1", "Job", gangAsked+", kai.scheduler/topology: "+s.namespace)+"spec: {"+jobSpec(2, 2)+"}", "")
	}
	control := plainSite(t, standard)
	submit(control)
	control.waitForRefusal(2)

	s := &site{standard, t, standard.Namespace(t)}
	submit(s)
	s.waitForRunning(2)
}
