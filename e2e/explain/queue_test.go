package explain

import (
	"context"
	"fmt"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
)

func queued(cause string, says ...string) answer {
	return answer{state: diagnosis.StateQueued, cause: cause, only: true, says: says}
}

// addQueue makes the LocalQueue "research", with a ClusterQueue of one CPU behind it.
func addQueue(t *testing.T, ns, clusterQueueFields string) {
	manifest := fmt.Sprintf(`
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: %[1]s}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: %[1]s}
spec:
  namespaceSelector: {}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: %[1]s, resources: [{name: cpu, nominalQuota: 1}]}]}]
  %[2]s
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: research}, spec: {clusterQueue: %[1]s}}
`, ns, clusterQueueFields)
	cluster.WaitFor(t, "Kueue takes the queues", func(context.Context) error { return c.Apply(t, ns, manifest).Err })
}

func inQueue(name, cpu string) shape {
	return shape{meta: "labels: {kueue.x-k8s.io/queue-name: " + name + "}", container: "resources: {requests: {cpu: " + cpu + "}}"}
}

func TestWaitingForQuotaInKueue(t *testing.T) {
	t.Parallel()
	for kind, manifest := range makers {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := c.PlainNamespace(t)
			addQueue(t, ns, "")
			c.Create(t, ns, manifest(inQueue("research", "2"))).Must(t)
			expect(t, ns, kind+"/train", queued("queue-waiting", `"research"`, "insufficient quota for cpu"))
		})
	}
}

func TestKueueQueueIsMissing(t *testing.T) {
	t.Parallel()
	ns := c.PlainNamespace(t)
	addQueue(t, ns, "")
	c.Create(t, ns, jobSet(inQueue("reserch", "100m"))).Must(t)
	expect(t, ns, "jobset/train", queued("queue-missing", `"reserch"`, "LocalQueues in this namespace: research"))
}

func TestKueueQueueIsStoppedAndThenAdmits(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	addQueue(t, ns, "stopPolicy: Hold")
	c.Create(t, ns, job(inQueue("research", "100m"))).Must(t)
	expect(t, ns, "job/train", queued("queue-inactive"))

	addQueue(t, ns, "stopPolicy: None")
	expect(t, ns, "job/train", healthy())
}
