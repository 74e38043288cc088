package cluster_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestNodeTaint(t *testing.T) {
	tainted := func(taints string) fakecluster.Cluster {
		return fakecluster.Of(fakecluster.NodePool{Count: 2, Has: wholeHost, Taints: taints})
	}
	const (
		dedicated  = "{key: dedicated, value: ml, effect: NoSchedule}"
		toleration = "tolerations: [{key: dedicated, operator: Exists}]"
		blocked    = "spec.template.spec: the taint dedicated=ml:NoSchedule blocks every suitable node; add a toleration"
	)
	c := tainted(dedicated)
	runClusterCases(t, "node-taint", map[string]clusterCase{
		"every node is tainted": {cluster: c, manifest: onePod(""), want: blocked},
		"the pod tolerates it":  {cluster: c, manifest: onePod("", toleration)},
		"another value":         {cluster: c, manifest: onePod("", "tolerations: [{key: dedicated, value: web}]"), want: blocked},
		"one node is free":      {cluster: fakecluster.Of(fakecluster.NodePool{Count: 2, Taints: dedicated}, fakecluster.NodePool{Count: 1}), manifest: onePod("")},
		"the free node is too small": {
			cluster: fakecluster.Of(fakecluster.NodePool{Count: 2, Has: wholeHost, Taints: dedicated}, fakecluster.NodePool{Count: 1}), manifest: onePod(wholeHost), want: blocked,
		},
		"the commonest of several": {
			cluster: fakecluster.Of(fakecluster.NodePool{Count: 1, Taints: "{key: control, effect: NoSchedule}"}, fakecluster.NodePool{Count: 2, Taints: dedicated}), manifest: onePod(""),
			want: "spec.template.spec: taints such as dedicated=ml:NoSchedule block every suitable node; add a toleration",
		},
		"a policy adds the toleration":        {cluster: c, manifest: onePod(""), policy: "pod: {" + toleration + "}"},
		"a runtime class adds the toleration": {cluster: withRuntimeClass(c, "scheduling: {"+toleration+"}"), manifest: onePod("", "runtimeClassName: sandbox")},
		"a runtime class adds none":           {cluster: withRuntimeClass(c, ""), manifest: onePod("", "runtimeClassName: sandbox"), want: blocked},
		"an unknown runtime class may add it": {cluster: c, manifest: onePod("", "runtimeClassName: sandbox")},
		"a Kueue flavor may add it":           {cluster: c, manifest: jobRunning(1, podAsking(""), inKueue)},
		"whoever lifts a gate may add it":     {cluster: c, manifest: onePod("", "schedulingGates: [{name: example.com/wait}]")},
		"the taint of a device that it uses":  {cluster: tainted("{key: nvidia.com/gpu, value: present, effect: NoSchedule}"), manifest: onePod(wholeHost)},
		"the taint of a device that it does not use": {
			cluster: tainted("{key: nvidia.com/gpu, effect: NoSchedule}"), manifest: onePod(""),
			want: "spec.template.spec: the taint nvidia.com/gpu:NoSchedule blocks every suitable node; add a toleration",
		},
		"a preference": {cluster: tainted("{key: dedicated, effect: PreferNoSchedule}"), manifest: onePod("")},
		"taints that pass": {
			cluster: tainted("{key: node.kubernetes.io/not-ready, effect: NoExecute}, {key: node.kubernetes.io/unschedulable, effect: NoSchedule}, " +
				"{key: node.cilium.io/agent-not-ready, effect: NoSchedule}, {key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}"),
			manifest: onePod(""),
		},
		"the controller adds the toleration": {
			cluster: fakecluster.Of(fakecluster.NodePool{
				Count: 2, Labels: "alpha.jobset.sigs.k8s.io/namespaced-job: team_train-a-0", Taints: "{key: alpha.jobset.sigs.k8s.io/no-schedule, effect: NoSchedule}",
			}),
			manifest: jobSetRunning(`annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack, alpha.jobset.sigs.k8s.io/node-selector: "true"}`,
				replicatedRunning("a", 1, 2, podAsking(""), "")),
		},
		"a named node is not scheduled": {cluster: c, manifest: onePod("", "nodeName: n0")},
		"a named node still evicts": {
			cluster: tainted("{key: broken, effect: NoExecute}"), manifest: onePod("", "nodeName: n0"),
			want: "spec.template.spec: the taint broken:NoExecute blocks every suitable node; add a toleration",
		},
	})
}
