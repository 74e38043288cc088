package facts_test

import (
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

const gpuQuota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: {requests.nvidia.com/gpu: 8}}}"

func TestResourceQuota(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(2, "a")
	s.create(gpuQuota)
	s.create("{apiVersion: v1, kind: ResourceQuota, metadata: {name: other-pods}, spec: {hard: {pods: 0}, scopes: [Terminating]}}")
	s.warns(job{pods: 3, limits: halfHost, annotations: asGang}.alone(),
		`spec.parallelism: the gang needs 12 requests.nvidia.com/gpu, but the ResourceQuota "gpus" allows 8 [resource-quota]`)
	s.runs(job{pods: 2, limits: halfHost, annotations: asGang}.alone(), 2)
}

func TestPriorityClass(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	urgent := job{podSpec: "priorityClassName: NAME"}.alone()
	s.warns(urgent, `spec.template.spec.priorityClassName: there is no PriorityClass "NAME"; create it, or name another [priority-class]`)
	s.create("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: NAME}, value: 10}")
	s.runs(urgent, 1)
}

func TestADeviceClassSuppliesAResource(t *testing.T) {
	t.Parallel()
	c.SkipBefore(t, "1.36", "a DeviceClass cannot supply an extended resource")
	s := newSite(t)
	s.addHosts(1, "a")
	accelerated := job{limits: "example.com/npu: 1"}.alone()
	s.warns(accelerated, "spec.template.spec: asks for 1 example.com/npu, but no matching node has any [pod-fit]")
	s.create("{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: NAME}, spec: {extendedResourceName: example.com/npu}}")
	s.create(`{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: NAME},
  spec: {driver: npu.example.com, allNodes: true, pool: {name: npus, generation: 1, resourceSliceCount: 1}, devices: [{name: npu-0}]}}`)
	s.runs(accelerated, 1)
}

// Kueue's webhooks take a moment to answer once they are installed, so no other test runs meanwhile.
func TestKueueQueues(t *testing.T) {
	s := newSite(t)
	s.addHosts(1, "a", dedicated)
	queued := job{limits: "cpu: 1", annotations: "muster.dev/queue: research"}.alone()
	const at = "metadata.annotations[muster.dev/queue]: "
	s.warns(queued, at+`Kueue is not installed, so the queue "research" has no effect [queue-state]`)

	c.Install(t, cluster.Kueue)
	s.warns(queued, at+`there is no LocalQueue "research"; create it, or name another [queue-state]`)
	s.create("{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: research}, spec: {clusterQueue: NAME}}")
	s.warns(queued, at+`the LocalQueue "research" is closed (ClusterQueueDoesNotExist), so nothing starts [queue-state]`)

	// Only the flavor tolerates the node's taint.
	s.create("{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: NAME}, spec: {" + tolerations + "}}")
	s.create(`{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: NAME}, spec: {namespaceSelector: {},
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: NAME, resources: [{name: cpu, nominalQuota: 8}]}]}]}}`)
	s.runs(queued, 1)
}

// Volcano itself does not run here, so the test writes the queue's state and no pod is placed.
func TestVolcanoQueues(t *testing.T) {
	t.Parallel()
	crds, err := tools.VolcanoCRDs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t)
	s.addHosts(1, "a")
	s.setPolicy("gang: {backend: volcano}")
	c.InstallCRDs(t, crds...)
	queued := job{annotations: "muster.dev/queue: NAME"}.alone()
	const at = "metadata.annotations[muster.dev/queue]: "
	s.warns(queued, at+`there is no volcano queue "NAME"; create it, or name another [queue-state]`)

	s.create("{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: NAME}, spec: {}}")
	s.warns(queued)
	c.Kubectl("patch", "queues.scheduling.volcano.sh", s.name, "--subresource=status", "--type=merge", "-p", `{"status": {"state": "Closed"}}`).Must(t)
	s.warns(queued, at+`the volcano queue "NAME" is closed, so nothing starts [queue-state]`)
}
