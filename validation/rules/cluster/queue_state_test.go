package cluster_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func TestQueueState(t *testing.T) {
	queues := []facts.Queue{{Name: "research"}, {Name: "old", Closed: true}, {Name: "held", Closed: true, Reason: "Hold"}}
	c := fakecluster.Cluster{GangQueues: queues, KueueQueues: queues}
	pod := podAsking("")
	queued := func(name string) string { return jobRunning(2, pod, "annotations: {muster.dev/queue: "+name+"}") }
	const at, atLabel = "metadata.annotations[muster.dev/queue]: ", "metadata.labels[kueue.x-k8s.io/queue-name]: "
	runClusterCases(t, "queue-state", map[string]clusterCase{
		"an open queue":   {cluster: c, manifest: queued("research"), policy: gangPolicy},
		"a closed queue":  {cluster: c, manifest: queued("old"), policy: gangPolicy, want: at + `the volcano queue "old" is closed, so nothing starts`},
		"a missing queue": {cluster: c, manifest: queued("reserch"), policy: gangPolicy, want: at + `there is no volcano queue "reserch"; did you mean "research"?`},
		"a missing default": {
			cluster: c, manifest: jobRunning(2, pod, asGang), policy: "gang: {backend: kai}", want: at + `there is no kai queue "default-queue"; create it, or name another`,
		},
		"no gang, so no default":    {cluster: c, manifest: jobRunning(2, pod, ""), policy: gangPolicy},
		"a back end without queues": {cluster: c, manifest: jobRunning(2, pod, asGang), policy: "gang: {backend: scheduler-plugins}"},
		"the kind's own field": {
			cluster: c, manifest: torchRunning(pod, 1, pod, "runPolicy: {schedulingPolicy: {queue: old}}"), policy: gangPolicy,
			want: `spec.runPolicy.schedulingPolicy.queue: the volcano queue "old" is closed, so nothing starts`,
		},
		"an open LocalQueue":   {cluster: c, manifest: jobRunning(2, pod, inKueue)},
		"a stopped LocalQueue": {cluster: c, manifest: queued("held"), want: at + `the LocalQueue "held" is closed (Hold), so nothing starts`},
		"a policy's LocalQueue": {
			cluster: c, manifest: jobRunning(2, pod, ""), policy: "queue: {name: batch}", want: atLabel + `there is no LocalQueue "batch"; create it, or name another`,
		},
		"the LocalQueue of each run": {
			cluster:  fakecluster.Cluster{KueueQueues: []facts.Queue{}},
			manifest: flowObject("batch/v1", "CronJob", "", `schedule: "@daily", jobTemplate: {metadata: {`+inKueue+"}, spec: {template: "+pod+"}}"),
			want:     "spec.jobTemplate." + atLabel + `there is no LocalQueue "research"; create it, or name another`,
		},
		"no Kueue": {
			cluster: fakecluster.Cluster{LacksGroups: []string{"kueue.x-k8s.io"}}, manifest: jobRunning(2, pod, inKueue),
			want: atLabel + `Kueue is not installed, so the queue "research" has no effect`,
		},
	})
}
