package gang_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

// queueOfThreeCPUs holds the manifest of such a queue, for each scheduler that has queues.
var queueOfThreeCPUs = map[*cluster.Backend]string{
	cluster.Volcano: "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: %s}, spec: {capability: {cpu: 3}}}",
	cluster.KAI: `
apiVersion: scheduling.run.ai/v2
kind: Queue
metadata: {name: %s}
spec:
  parentQueue: default-parent-queue
  resources: {cpu: {quota: 3000, limit: 3000}, gpu: {quota: -1, limit: -1}, memory: {quota: -1, limit: -1}}`,
}

func TestGangWaitsInItsSchedulersQueue(t *testing.T) {
	backend.Only(t, cluster.Volcano, cluster.KAI)
	t.Parallel()
	for kind, manifest := range map[string]string{"job": job(3, 3), "lws": leaderWorkerSet("", 3, ""), "pytorchjob": pyTorchJob("")} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := roomySite(t, standard)
			s.Create(t, "", fmt.Sprintf(queueOfThreeCPUs[backend], s.namespace)).Must(t)
			s.usePolicy("queue: {name: " + s.namespace + "}")
			withCPU := func(name string) string {
				return strings.ReplaceAll(s.fill(name, manifest), "limits: {", "limits: {cpu: 1, ")
			}
			first := s.submit("first", withCPU("first"))
			s.waitForRunning(3)

			s.submit("second", withCPU("second"))
			s.waitForRefusal(3, of("second"))
			s.waitFor("explain names the queue", func(context.Context) error {
				told := s.CLI("explain", kind+"/second", "-n", s.namespace).Run(t).String()
				return expect("it does so in "+told, strings.Contains(told, "[queue-waiting]") && strings.Contains(told, `"`+s.namespace+`"`), true)
			})

			s.remove(first)
			s.WaitForReadyPods(t, s.namespace, 3, of("second"))
		})
	}
}
