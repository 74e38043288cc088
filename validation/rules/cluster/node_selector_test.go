package cluster_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestNodeSelector(t *testing.T) {
	c := fakecluster.Of(fakecluster.NodePool{Count: 2, Labels: "gpu: a100, zone: a"}, fakecluster.NodePool{Count: 1, Labels: "gpu: h100, zone: b"})
	requiring := func(terms string) string {
		return onePod("", "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["+terms+"]}}}")
	}
	const b200 = "{matchExpressions: [{key: gpu, operator: In, values: [b200]}]}"
	runClusterCases(t, "node-selector", map[string]clusterCase{
		"a value that no node has": {
			cluster: c, manifest: onePod("", "nodeSelector: {gpu: b200, zone: a}"),
			want: `spec.template.spec.nodeSelector: no node has the label "gpu=b200"`,
		},
		"labels that one node has": {cluster: c, manifest: onePod("", "nodeSelector: {gpu: h100, zone: b}")},
		"labels that no node has together": {
			cluster: c, manifest: onePod("", "nodeSelector: {gpu: h100, zone: a}"),
			want: "spec.template.spec: each of the pod's node selectors matches some node, but no node matches them all",
		},
		"a host name": {cluster: c, manifest: onePod("", "nodeSelector: {kubernetes.io/hostname: n1}")},
		"an affinity that no node meets": {
			cluster: c, manifest: requiring(b200),
			want: "spec.template.spec.affinity.nodeAffinity: no node matches any of the required terms",
		},
		"one term is enough":   {cluster: c, manifest: requiring(b200 + ", {matchFields: [{key: metadata.name, operator: In, values: [n2]}]}")},
		"a node that is there": {cluster: c, manifest: onePod("", "nodeName: n2")},
		"a node that is not":   {cluster: c, manifest: onePod("", "nodeName: n3"), want: `spec.template.spec.nodeName: no node is named "n3"`},
		"a policy's selector": {
			cluster: c, manifest: onePod(""), policy: "pod: {nodeSelector: {pool: batch}}",
			want: `spec.template.spec.nodeSelector: no node has the label "pool=batch"`,
		},
		"a runtime class's selector": {
			cluster: withRuntimeClass(c, "scheduling: {nodeSelector: {runtime: kata}}"), manifest: onePod("", "runtimeClassName: sandbox"),
			want: `spec.template.spec: no node has the label "runtime=kata", which is added to the pod's selector`,
		},
		"a role without pods": {cluster: c, manifest: jobSetRunning("", replicatedRunning("a", 0, 1, podAsking("", "nodeSelector: {gpu: b200}"), ""))},
		"pods that run on another cluster": {
			cluster:  c,
			manifest: flowObject("batch/v1", "Job", "", "managedBy: kueue.x-k8s.io/multikueue, template: "+podAsking("", "nodeSelector: {gpu: b200}")),
		},
	})
}
