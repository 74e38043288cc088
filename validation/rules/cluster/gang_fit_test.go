package cluster_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

const wayOut = `; if its pods can run apart, set muster.dev/gang: "false"`

func TestGangFit(t *testing.T) {
	c := fakecluster.Of(fakecluster.NodePool{Count: 4, Has: wholeHost}, fakecluster.NodePool{Count: 2})
	host, half := podAsking(wholeHost), podAsking("nvidia.com/gpu: 4")
	short := func(noun string, pods, room int) string {
		return fmt.Sprintf(": the %s needs room for %d such pods, but 4 suitable nodes can hold only %d", noun, pods, room)
	}
	const (
		workers = "spec.pytorchReplicaSpecs[Worker].replicas"
		apart   = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %s}}}]}}"
	)
	cases := map[string]clusterCase{
		"one pod too many":        {manifest: jobRunning(5, host, asGang), want: "spec.parallelism" + short("gang", 5, 4)},
		"as many as fit":          {manifest: jobRunning(4, host, asGang)},
		"shards take turns":       {manifest: jobRunning(5, host, "")},
		"hosts hold several pods": {manifest: jobRunning(8, half, asGang)},
		"but no part of one":      {manifest: jobRunning(5, podAsking("nvidia.com/gpu: 5"), asGang), want: "spec.parallelism" + short("gang", 5, 4)},
		"a smaller gang":          {manifest: jobRunning(9, host, `annotations: {muster.dev/min-available: "4"}`)},
		"not small enough":        {manifest: jobRunning(9, host, `annotations: {muster.dev/min-available: "5"}`), want: "spec.parallelism" + short("gang", 5, 4)},
		"Kueue may admit a part":  {manifest: jobRunning(9, host, `annotations: {muster.dev/gang: "true", kueue.x-k8s.io/job-min-parallelism: "4"}`)},
		"a pod that fits nowhere": {manifest: jobRunning(5, podAsking("nvidia.com/gpu: 9"), asGang)},
		"the limit of pods on a node": {
			manifest: jobRunning(661, podAsking(""), asGang),
			want:     "spec.parallelism: the gang needs room for 661 such pods, but 6 suitable nodes can hold only 660",
		},
		"pods that repel each other": {
			manifest: jobRunning(5, podAsking("nvidia.com/gpu: 1", fmt.Sprintf(apart, "train")), asGang), want: "spec.parallelism" + short("gang", 5, 4),
		},
		"pods that repel others": {manifest: jobRunning(5, podAsking("nvidia.com/gpu: 1", fmt.Sprintf(apart, "web")), asGang)},
		"a host port": {
			manifest: jobRunning(5, "{spec: {hostNetwork: true, containers: [{name: m, ports: [{containerPort: 80}], resources: {limits: {nvidia.com/gpu: 1}}}]}}", asGang),
			want:     "spec.parallelism" + short("gang", 5, 4),
		},
		"the leader takes a host too":  {manifest: torchRunning(host, 4, host, ""), want: workers + short("gang", 5, 4) + wayOut},
		"the leader takes part of one": {manifest: torchRunning(half, 4, host, ""), want: "spec.pytorchReplicaSpecs[Master].replicas" + short("gang", 9, 8) + wayOut},
		"the leader runs elsewhere":    {manifest: torchRunning(podAsking("cpu: 64"), 4, host, "")},
		"the kind's own minimum":       {manifest: torchRunning(host, 4, host, "runPolicy: {schedulingPolicy: {minAvailable: 4}}")},
		"one stage": {
			manifest: jobSetRunning("", replicatedRunning("a", 1, 3, host, ""), replicatedRunning("b", 2, 1, host, "")),
			want:     "spec.replicatedJobs[0].template.spec.parallelism" + short("gang", 5, 4) + wayOut,
		},
		"jobs of one pod":     {manifest: jobSetRunning(asGang, replicatedRunning("a", 5, 1, host, "")), want: "spec.replicatedJobs[0].replicas" + short("gang", 5, 4)},
		"a sweep takes turns": {manifest: jobSetRunning("", replicatedRunning("a", 5, 1, host, ""))},
		"stages that never overlap": {
			manifest: jobSetRunning("", replicatedRunning("a", 1, 4, host, ""), replicatedRunning("b", 1, 4, host, "dependsOn: [{name: a, status: Complete}]")),
		},
		"each group is its own gang": {manifest: lwsRunning(3, 4, host, "", "")},
		"one such group":             {manifest: lwsRunning(3, 5, host, "", ""), want: "spec.leaderWorkerTemplate.size" + short("gang", 5, 4) + wayOut},
		"the largest counts": {
			manifest: jobSetRunning("", replicatedRunning("a", 1<<30, 1<<30, host, "")),
			want:     "spec.replicatedJobs[0].template.spec.parallelism" + short("gang", 1<<60, 4) + wayOut,
		},
	}
	for name, each := range cases {
		each.cluster, each.policy = c, gangPolicy
		cases[name] = each
	}
	cases["without a back end, groups take turns"] = clusterCase{cluster: c, manifest: jobSetRunning("", replicatedRunning("a", 3, 4, host, ""))}
	cases["without a back end, a group still runs together"] = clusterCase{cluster: c, manifest: torchRunning(host, 4, host, ""), want: workers + short("group", 5, 4)}
	assigned := func(pods int, want string) clusterCase {
		const label = "alpha.jobset.sigs.k8s.io/namespaced-job: team_train-a-"
		return clusterCase{
			cluster: fakecluster.Of(fakecluster.NodePool{Count: 4, Has: wholeHost, Labels: label + "0"}, fakecluster.NodePool{Count: 4, Has: wholeHost, Labels: label + "1"}),
			manifest: jobSetRunning(`annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack, alpha.jobset.sigs.k8s.io/node-selector: "true"}`,
				replicatedRunning("a", 2, pods, host, "")),
			policy: gangPolicy, want: want,
		}
	}
	cases["each group has nodes of its own"] = assigned(4, "")
	cases["and too few of them"] = assigned(5, "spec.replicatedJobs[0].template.spec.parallelism"+short("group", 5, 4))
	elastic := torchRunning(host, 6, host, "elasticPolicy: {minReplicas: 2, maxReplicas: 7}")
	cases["an elastic job starts with a part"] = clusterCase{cluster: c, manifest: elastic}
	cases["and so does its gang"] = clusterCase{cluster: c, manifest: elastic, policy: gangPolicy}
	runClusterCases(t, "gang-fit", cases)
}

// The nodes are built around a placement of the pods, so any warning about their size is false.
func TestAGangThatCanBePlacedGetsNoSizeWarning(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		type load struct{ cpu, gpu int }
		const racks, hostsInRack = 3, 2
		var hosts [racks][hostsInRack]load
		var jobs []string
		placed := 0
		for i := range rapid.IntRange(1, 3).Draw(r, "roles") {
			size := load{rapid.IntRange(0, 5).Draw(r, "cpu"), rapid.IntRange(0, 4).Draw(r, "gpu")}
			replicas, pods := rapid.IntRange(1, 3).Draw(r, "replicas"), rapid.IntRange(1, 4).Draw(r, "pods")
			for range replicas {
				rack := &hosts[rapid.IntRange(0, racks-1).Draw(r, "rack")]
				for range pods {
					// The first pod of each role is placed, since one that fits nowhere is rightly reported.
					if len(jobs) > i && rapid.IntRange(0, 9).Draw(r, "waits") == 9 {
						continue
					}
					host := &rack[rapid.IntRange(0, hostsInRack-1).Draw(r, "host")]
					host.cpu, host.gpu, placed = host.cpu+size.cpu, host.gpu+size.gpu, placed+1
					jobs = append(jobs[:i], replicatedRunning(fmt.Sprint("r", i), replicas, pods, podAsking(fmt.Sprintf("cpu: %d, nvidia.com/gpu: %d", size.cpu, size.gpu)), ""))
				}
			}
		}
		var pools []fakecluster.NodePool
		for i, rack := range hosts {
			for _, host := range rack {
				pools = append(pools, fakecluster.NodePool{Count: 1, Has: fmt.Sprintf("cpu: %d, nvidia.com/gpu: %d", host.cpu, host.gpu), Labels: fmt.Sprint("rack: r", i)})
			}
		}
		metadata := fmt.Sprintf(`annotations: {muster.dev/same-topology: rack, muster.dev/min-available: "%d"}`, placed)
		for _, finding := range (clusterCase{cluster: fakecluster.Of(pools...), manifest: jobSetRunning(metadata, jobs...), policy: gangPolicy}).findings(t) {
			if slices.Contains([]string{"pod-fit", "gang-fit", "topology-fit", "topology-label"}, finding.Rule) {
				r.Fatal(finding)
			}
		}
	})
}
