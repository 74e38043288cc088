package cluster_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestTopologyFit(t *testing.T) {
	host, half := podAsking(wholeHost), podAsking("nvidia.com/gpu: 4")
	const (
		same        = "annotations: {muster.dev/same-topology: rack}"
		exclusive   = "annotations: {muster.dev/exclusive-topology: rack}"
		atSame      = "metadata.annotations[muster.dev/same-topology]: "
		atExclusive = "metadata.annotations[muster.dev/exclusive-topology]: "
		tooLarge    = "a group needs 4 pods in one rack; the largest holds 3"
		tooMany     = "the gang has 3 groups; rack domains hold only 2"
	)
	cases := map[string]clusterCase{
		"larger than any rack":                     {manifest: jobSetRunning(same, replicatedRunning("a", 1, 4, host, "")), want: atSame + tooLarge},
		"as large as a rack":                       {manifest: jobSetRunning(same, replicatedRunning("a", 2, 3, host, ""))},
		"hosts hold several pods":                  {manifest: jobSetRunning(same, replicatedRunning("a", 1, 6, half, ""))},
		"shards take turns":                        {manifest: jobRunning(4, host, same)},
		"a smaller gang":                           {manifest: jobRunning(4, host, `annotations: {muster.dev/same-topology: rack, muster.dev/min-available: "3"}`)},
		"larger than the cluster":                  {manifest: jobSetRunning(same, replicatedRunning("a", 1, 9, host, ""))},
		"a label that none has":                    {manifest: jobSetRunning("annotations: {muster.dev/same-topology: row}", replicatedRunning("a", 1, 4, host, ""))},
		"the leader counts":                        {manifest: lwsRunning(1, 4, host, same, "leaderTemplate: "+host), want: atSame + tooLarge},
		"groups share racks":                       {manifest: jobSetRunning(same, replicatedRunning("a", 4, 3, half, ""))},
		"what is left over in each rack is no use": {manifest: jobSetRunning(same, replicatedRunning("a", 3, 2, host, "")), want: atSame + tooMany + wayOut},
		"a rack for each group":                    {manifest: jobSetRunning(exclusive, replicatedRunning("a", 2, 2, half, ""))},
		"more groups than racks":                   {manifest: jobSetRunning(exclusive, replicatedRunning("a", 3, 2, half, "")), want: atExclusive + tooMany + wayOut},
		"groups of two roles": {
			manifest: jobSetRunning(exclusive, replicatedRunning("a", 2, 2, half, ""), replicatedRunning("b", 1, 2, half, "")), want: atExclusive + tooMany + wayOut,
		},
		"groups of two stages": {
			manifest: jobSetRunning(exclusive, replicatedRunning("a", 2, 2, half, ""), replicatedRunning("b", 1, 2, half, "dependsOn: [{name: a, status: Complete}]")),
		},
		"the controller's own placement": {
			manifest: lwsRunning(1, 4, host, "annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}", ""), want: "metadata.annotations: " + tooLarge,
		},
		"each subgroup has a rack": {
			manifest: lwsRunning(1, 4, host, "annotations: {leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology: rack}", "subGroupPolicy: {subGroupSize: 2}"),
		},
	}
	c := fakecluster.Of(fakecluster.NodePool{Count: 3, Has: wholeHost, Labels: "rack: a"}, fakecluster.NodePool{Count: 3, Has: wholeHost, Labels: "rack: b"},
		fakecluster.NodePool{Count: 5, Labels: "rack: c"}, fakecluster.NodePool{Count: 2, Has: wholeHost})
	for name, each := range cases {
		each.cluster, each.policy = c, gangPolicy
		cases[name] = each
	}

	const shape = "cloud.google.com/gke-tpu-accelerator: tpu-v5-lite-podslice, cloud.google.com/gke-tpu-topology: 4x4"
	pool := func(name string, hosts int) fakecluster.NodePool {
		return fakecluster.NodePool{Count: hosts, Has: "google.com/tpu: 4", Labels: shape + ", cloud.google.com/gke-nodepool: " + name}
	}
	slice := jobRunning(4, podAsking("google.com/tpu: 4", "nodeSelector: {"+shape+"}"), "")
	cases["a whole TPU slice"] = clusterCase{cluster: fakecluster.Of(pool("a", 3), pool("b", 4)), manifest: slice}
	cases["TPU slices that each lack a host"] = clusterCase{
		cluster: fakecluster.Of(pool("a", 3), pool("b", 3)), manifest: slice,
		want: "spec.template.spec: a group needs 4 pods in one cloud.google.com/gke-nodepool; the largest holds 3",
	}
	runClusterCases(t, "topology-fit", cases)
}
