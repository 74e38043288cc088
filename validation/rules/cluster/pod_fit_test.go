package cluster_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestPodFit(t *testing.T) {
	c := fakecluster.Of(fakecluster.NodePool{Count: 2, Has: wholeHost, Labels: "size: large"}, fakecluster.NodePool{Count: 1, Has: "nvidia.com/gpu: 4, cpu: 96", Labels: "size: small"})
	drivers := c
	drivers.Devices = []corev1.ResourceName{"amd.com/gpu"}
	const at = "spec.template.spec: asks for "
	runClusterCases(t, "pod-fit", map[string]clusterCase{
		"more than any node": {cluster: c, manifest: onePod("nvidia.com/gpu: 16"), want: at + "16 nvidia.com/gpu, but the largest matching node has 8"},
		"a whole node":       {cluster: c, manifest: onePod(wholeHost + ", cpu: 64, memory: 256Gi")},
		"more than the selected nodes": {
			cluster: c, manifest: onePod(wholeHost, "nodeSelector: {size: small}"), want: at + "8 nvidia.com/gpu, but the largest matching node has 4",
		},
		"no node is selected":    {cluster: c, manifest: onePod("cpu: 999", "nodeSelector: {size: huge}")},
		"a device that none has": {cluster: c, manifest: onePod("amd.com/gpu: 1"), want: at + "1 amd.com/gpu, but no matching node has any"},
		"a mistyped device":      {cluster: c, manifest: onePod("nvidia.com/gpus: 1"), want: at + `1 nvidia.com/gpus, but no matching node has any; did you mean "nvidia.com/gpu"?`},
		"none of such a device":  {cluster: c, manifest: onePod("amd.com/gpu: 0")},
		"a driver supplies it":   {cluster: drivers, manifest: onePod("amd.com/gpu: 1")},
		"a device class by name": {cluster: c, manifest: onePod("deviceclass.resource.kubernetes.io/gpu: 1")},
		"a thousandth of a CPU":  {cluster: c, manifest: onePod("cpu: 96001m"), want: at + "96.001 cpu, but the largest matching node has 96"},
		"one byte never reads as equal": {
			cluster: c, manifest: onePod("memory: 274877906945"), want: at + "256.1Gi memory, but the largest matching node has 256Gi",
		},
		"the larger of two nearly equal nodes": {
			cluster: fakecluster.Of(fakecluster.NodePool{Count: 1, Has: "memory: 16265432Ki"}, fakecluster.NodePool{Count: 1, Has: "memory: 16265440Ki"}), manifest: onePod("memory: 16265440Ki"),
		},
		"each fits, but not together": {
			cluster: c, manifest: onePod(wholeHost + ", cpu: 80"), want: at + "80 cpu, but the largest matching node with 8 nvidia.com/gpu has 64",
		},
		"init containers run in turn": {cluster: c, manifest: onePod("cpu: 60", "initContainers: [{name: i, image: i, resources: {requests: {cpu: 60}}}]")},
		"a sidecar runs beside": {
			cluster: c, manifest: onePod("cpu: 60", "initContainers: [{name: i, image: i, restartPolicy: Always, resources: {requests: {cpu: 60}}}]"),
			want: at + "120 cpu, but the largest matching node has 96",
		},
		"a policy's init container": {
			cluster: c, manifest: onePod(""), policy: "pod: {initContainers: [{name: i, image: i, resources: {requests: {cpu: 100}}}]}",
			want: at + "100 cpu, but the largest matching node has 96",
		},
		"a runtime's overhead": {
			cluster: withRuntimeClass(c, "overhead: {podFixed: {cpu: 250m}}"), manifest: onePod("cpu: 96", "runtimeClassName: sandbox"),
			want: at + "96.25 cpu, but the largest matching node has 96",
		},
		"a policy turns it off":   {cluster: c, manifest: onePod("cpu: 999"), policy: `rules: {pod-fit: "off"}`},
		"the workload ignores it": {cluster: c, manifest: jobRunning(1, podAsking("cpu: 999"), "annotations: {muster.dev/ignore-warnings: pod-fit}")},
	})
}
