package cluster_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"

	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
)

func quotaOf(spec string) fakecluster.Cluster {
	return fakecluster.Cluster{QuotaList: []*corev1.ResourceQuota{build.FromFlow[corev1.ResourceQuota]("metadata: {name: team}, spec: {" + spec + "}")}}
}

func TestResourceQuota(t *testing.T) {
	gpus, host := quotaOf("hard: {requests.nvidia.com/gpu: 16}"), podAsking(wholeHost)
	const tooMany = `: the gang needs 24 requests.nvidia.com/gpu, but the ResourceQuota "team" allows 16`
	runClusterCases(t, "resource-quota", map[string]clusterCase{
		"a gang above the quota": {cluster: gpus, manifest: jobRunning(3, host, asGang), policy: gangPolicy, want: "spec.parallelism" + tooMany},
		"a gang at the quota":    {cluster: gpus, manifest: jobRunning(2, host, asGang), policy: gangPolicy},
		"shards take turns":      {cluster: gpus, manifest: jobRunning(3, host, ""), policy: gangPolicy},
		"a smaller gang":         {cluster: gpus, manifest: jobRunning(3, host, `annotations: {muster.dev/min-available: "2"}`), policy: gangPolicy},
		"roles add up": {
			cluster: gpus, manifest: torchRunning(host, 2, host, ""), policy: gangPolicy, want: "spec.pytorchReplicaSpecs[Worker].replicas" + tooMany + wayOut,
		},
		"stages that never overlap": {
			cluster: gpus, policy: gangPolicy,
			manifest: jobSetRunning("", replicatedRunning("a", 1, 2, host, ""), replicatedRunning("b", 1, 2, host, "dependsOn: [{name: a, status: Complete}]")),
		},
		"one pod, said once": {
			cluster: quotaOf("hard: {memory: 1Gi}"), manifest: jobRunning(3, podAsking("memory: 1536Mi"), asGang),
			want: `spec.template.spec: one pod needs 1.5Gi memory, but the ResourceQuota "team" allows 1Gi`,
		},
		"a count of pods": {
			cluster: quotaOf("hard: {count/pods: 2}"), manifest: jobRunning(3, host, asGang),
			want: `spec.parallelism: the group needs 3 count/pods, but the ResourceQuota "team" allows 2`,
		},
		"limits, with overhead": {
			cluster: withRuntimeClass(quotaOf("hard: {limits.cpu: 2}"), "overhead: {podFixed: {cpu: 100m}}"), manifest: onePod("cpu: 2", "runtimeClassName: sandbox"),
			want: `spec.template.spec: one pod needs 2.1 limits.cpu, but the ResourceQuota "team" allows 2`,
		},
		"tenths add up exactly":           {cluster: quotaOf("hard: {cpu: 300m}"), manifest: jobRunning(3, podAsking("cpu: 0.1"), asGang)},
		"names that pods are not charged": {cluster: quotaOf("hard: {limits.nvidia.com/gpu: 0, nvidia.com/gpu: 0, services: 0}"), manifest: onePod(wholeHost)},
	})
}

func TestResourceQuotaScopes(t *testing.T) {
	scoped := func(scopes string) fakecluster.Cluster { return quotaOf("hard: {pods: 0}, scopes: [" + scopes + "]") }
	byClass := func(match string, classes ...*schedulingv1.PriorityClass) fakecluster.Cluster {
		c := quotaOf("hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: " + match + "}]}")
		c.Priorities = classes
		return c
	}
	low := build.FromFlow[schedulingv1.PriorityClass]("metadata: {name: low}, globalDefault: true")
	high := build.FromFlow[schedulingv1.PriorityClass]("metadata: {name: high}, value: 9")
	const refused = `spec.template.spec: one pod needs 1 pods, but the ResourceQuota "team" allows 0`
	runClusterCases(t, "resource-quota", map[string]clusterCase{
		"terminating":                   {cluster: scoped("Terminating"), manifest: onePod("", "activeDeadlineSeconds: 60"), want: refused},
		"not terminating":               {cluster: scoped("Terminating"), manifest: onePod("")},
		"every scope must hold":         {cluster: scoped("NotTerminating, NotBestEffort"), manifest: onePod(wholeHost)},
		"every scope holds":             {cluster: scoped("NotTerminating, NotBestEffort"), manifest: onePod("cpu: 1"), want: refused},
		"best effort is never certain":  {cluster: scoped("BestEffort"), manifest: onePod("")},
		"the class":                     {cluster: byClass("In, values: [high]"), manifest: onePod("", "priorityClassName: high"), want: refused},
		"another class":                 {cluster: byClass("In, values: [high]"), manifest: onePod("", "priorityClassName: low")},
		"the default class":             {cluster: byClass("In, values: [low]", high, low), manifest: onePod(""), want: refused},
		"all but the default class":     {cluster: byClass("NotIn, values: [low]", high, low), manifest: onePod("")},
		"no class":                      {cluster: byClass("DoesNotExist", high), manifest: onePod(""), want: refused},
		"any class":                     {cluster: byClass("Exists", high), manifest: onePod("")},
		"the default class is unknown":  {cluster: byClass("DoesNotExist"), manifest: onePod("")},
		"affinity within the namespace": {cluster: scoped("CrossNamespacePodAffinity"), manifest: jobRunning(2, podAsking(""), "annotations: {muster.dev/same-topology: rack}")},
		"affinity that Muster adds across namespaces": {
			cluster: scoped("CrossNamespacePodAffinity"), manifest: jobRunning(2, podAsking(""), "annotations: {muster.dev/exclusive-topology: rack}"), want: refused,
		},
	})
}
