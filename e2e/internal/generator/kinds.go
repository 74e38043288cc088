package generator

import (
	"slices"

	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/workload"
)

func variationsOf(base sample.Manifest) []variation {
	return map[*workload.Kind][]variation{
		sample.Job.Kind:             slices.Concat(jobVariations, []variation{around(63), all(indexed, around(60, 61))}),
		sample.CronJob.Kind:         slices.Concat(jobVariations, cronJobVariations),
		sample.JobSet.Kind:          slices.Concat(jobVariations, jobSetVariations),
		sample.LeaderWorkerSet.Kind: lwsVariations,
		sample.MPIJob.Kind:          slices.Concat(replicaVariations, mpiVariations, leaderVariations, mapVariations),
		sample.MPIJobV1.Kind:        slices.Concat(replicaVariations, []variation{around(63), vary("spec.mainContainer", "main", "other")}, leaderVariations, mapVariations),
		sample.PyTorchJob.Kind:      slices.Concat(replicaVariations, portVariations, pyTorchVariations, leaderVariations, mapVariations),
		sample.TFJob.Kind:           slices.Concat(replicaVariations, portVariations, tfVariations, leaderVariations, mapVariations),
		sample.XGBoostJob.Kind:      slices.Concat(replicaVariations, portVariations, leaderVariations, mapVariations),
		// An elastic policy without bounds or workers is left out: it crashes the operator.
		sample.PaddleJob.Kind:  slices.Concat(replicaVariations, portVariations, []variation{elasticBounds}, leaderVariations, mapVariations),
		sample.RayCluster.Kind: slices.Concat(rayClusterVariations, []variation{around(53)}),
		sample.RayJob.Kind:     slices.Concat(rayClusterVariations, rayJobVariations, rayJobVariations),
		sample.RayService.Kind: slices.Concat(rayClusterVariations, rayServiceVariations),
		sample.TrainJob.Kind:   trainJobVariations,
		sample.VolcanoJob.Kind: volcanoVariations,
		sample.JAXJob.Kind:     slices.Concat(replicaVariations, portVariations, mapVariations),
	}[base.Kind]
}

var (
	indexed = all(vary("$job.completionMode", "Indexed"), vary("$job.completions", "1", "10", "11"), vary("$job.parallelism", "1"))

	jobVariations = []variation{
		all(vary("$job.parallelism", "", "0", "1", "2", "-1"), vary("$job.completions", "", "0", "1", "2", "3")),
		all(vary("$job.completionMode", "Indexed", "NonIndexed", "indexed"), vary("$job.parallelism", "", "2"), vary("$job.completions", "", "2")),
		vary("$job.backoffLimit", "0", "1", "-1"),
		vary("$job.activeDeadlineSeconds", "3600", "0", "-1"),
		vary("$job.ttlSecondsAfterFinished", "3600", "-1"),
		all(vary("$job.completionMode", "", "Indexed"), vary("$job.completions", "2"), vary("$job.backoffLimitPerIndex", "", "1"), vary("$job.maxFailedIndexes", "", "2", "3")),
		all(vary("$pod.restartPolicy", "", "Never", "Never"), vary("$job.podReplacementPolicy", "", "", "TerminatingOrFailed"),
			vary("$job.podFailurePolicy.rules", "[{action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1]}}]",
				"[{action: FailJob, onExitCodes: {containerName: other, operator: In, values: [1]}}]", "[{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]")),
		all(indexed, vary("$job.successPolicy.rules", `[{succeededIndexes: "0"}]`, `[{succeededIndexes: "10"}]`)),
		all(vary("$job.manualSelector", "", "true"), vary("$job.selector.matchLabels", "{run: ID}"), vary("$template.metadata.labels[run]", "ID", "ID", "other")),
		vary("$template.metadata.labels[job-name]", "ID", "other"),
	}

	cronJobVariations = []variation{
		around(52),
		all(indexed, around(51, 52)),
		vary("spec.schedule", `"0 0 1 1 *"`, `"0 0 1 1"`, `"60 0 1 1 *"`, `"TZ=UTC 0 0 1 1 *"`, `"@annually"`, ""),
		vary("spec.timeZone", "Etc/UTC", "Europe/Atlantis", "Local"),
		vary("spec.concurrencyPolicy", "Forbid", "forbid"),
		vary("spec.failedJobsHistoryLimit", "0", "-1"),
		vary("spec.jobTemplate.metadata.labels[team]", "a", "a-"),
	}
)

const (
	secondJob         = "spec.replicatedJobs[1]"
	jobSetExclusive   = "metadata.annotations[alpha.jobset.sigs.k8s.io/exclusive-topology]"
	lwsExclusive      = "metadata.annotations[leaderworkerset.sigs.k8s.io/exclusive-topology]"
	validClaimSpec    = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	sizelessClaimSpec = "{accessModes: [ReadWriteOnce]}"
)

var (
	twoJobs     = all(copied("$role", secondJob), vary(secondJob+".name", "then"), inStages)
	mountsData  = vary("$main.volumeMounts", "[{name: data, mountPath: /data}]", "[{name: data, mountPath: /data}]", "")
	succeedsNow = vary("$template.metadata.annotations["+SucceedsAnnotation+"]", `"true"`)

	jobSetVariations = []variation{
		vary("$role.replicas", "0", "2", "-1"),
		vary("$role.name", "a", "Work", "a.b", `"7"`, "a-", "-a", ""),
		vary("$role.groupName", "a", "7a"),
		vary("$role.template.metadata.labels[team]", "a", "a-"),
		all(vary("$job.completionMode", "", "NonIndexed"), vary("$role.replicas", "0", "1", "2"), around(54, 56)),
		all(indexed, around(47, 48)),
		all(vary("spec.network.subdomain", "ID-net", "ID.net", "7-ID"), vary("spec.network.enableDNSHostnames", "", "false")),
		all(vary("$job.completions", "", "1", "2", "2"), vary("spec.coordinator", "{replicatedJob: work}", "{replicatedJob: work, podIndex: 1}",
			"{replicatedJob: work, jobIndex: 1}", "{replicatedJob: other}")),
		all(vary("$job.completions", "1"), vary("spec.coordinator.replicatedJob", "work"), around(26)),
		vary("spec.successPolicy", "{operator: Any}", "{}", "{operator: All, targetReplicatedJobs: [work]}", "{operator: All, targetReplicatedJobs: [other]}"),
		vary("spec.failurePolicy.rules", "[{action: FailJobSet}]", "[{action: Fail}]", "[{action: FailJobSet, name: a-b}]", "[{action: FailJobSet, name: a}, {action: RestartJobSet, name: a}]",
			"[{action: RestartJobSet, onJobFailureReasons: [PodFailurePolicy]}]", "[{action: RestartJobSet, onJobFailureReasons: [OOMKilled]}]"),
		vary("spec.ttlSecondsAfterFinished", "3600", "-1"),
		vary("spec.managedBy", "jobset.sigs.k8s.io/jobset-controller", "jobset"),
		all(vary(jobSetExclusive, NodeLabel, NodeLabel, "a b", `""`), vary("$job.completionMode", "", "", "NonIndexed"), inStages),
		all(vary(jobSetExclusive, NodeLabel), vary("metadata.annotations[alpha.jobset.sigs.k8s.io/node-selector]", `"true"`), around(55-len(Namespace(0)))),
		all(mountsData, vary("spec.volumeClaimPolicies[0].templates[0].metadata", "{name: data}", "{name: data}", "{name: data, namespace: a}", "{name: data, labels: {a: b-}}"),
			vary("spec.volumeClaimPolicies[0].templates[0].spec", validClaimSpec, validClaimSpec, sizelessClaimSpec), vary("$pod.volumes", "", "", "[{name: data}]")),
		all(twoJobs, vary(secondJob+".name", "then", "work"), vary("spec.startupPolicy.startupPolicyOrder", "InOrder", "AnyOrder", "Ordered")),
		all(twoJobs, vary("$role.replicas", "", "", "0"), vary(secondJob+".dependsOn", "[{name: work, status: Ready}]", "[{name: work, status: Ready}]",
			"[{name: then, status: Ready}]", "[{name: work}]", "[{name: other, status: Ready}]"), vary("spec.startupPolicy", "", "", "", "{startupPolicyOrder: InOrder}")),
		all(twoJobs, succeedsNow, vary(secondJob+".dependsOn", "[{name: work, status: Complete}]"), vary("$job.completions", "1"), vary("$job.parallelism", "1", "1", "1", "0"),
			vary("spec.successPolicy", "", "{operator: Any}", "{operator: All, targetReplicatedJobs: [work]}", "{operator: Any, targetReplicatedJobs: [then]}")),
		all(twoJobs, vary("$role.replicas", "0"), vary("$main.image", "", "a")),
	}

	lwsVariations = []variation{
		all(vary("spec.replicas", "", "0", "2", "-1"), vary("$role.size", "", "0", "1", "3")),
		all(vary("$role.size", "1", "2"), around(50, 52)),
		all(vary("spec.replicas", "0"), around(52, 63)),
		all(vary("$role.size", "2", "3", "4"), vary("$role.subGroupPolicy", "{}", "{subGroupSize: 0}", "{subGroupSize: 2}", "{subGroupSize: 3}",
			"{subGroupSize: 2, subGroupPolicyType: LeaderExcluded}", "{subGroupSize: 1, subGroupPolicyType: Leader}")),
		all(vary("$main.resources.limits[google.com/tpu]", "4"), vary("$role.subGroupPolicy", "{subGroupSize: 1}", "{subGroupSize: 1, subGroupPolicyType: LeaderExcluded}"),
			vary("$main.env", "", "[{name: TPU_WORKER_HOSTNAMES, value: a}]")),
		all(vary("spec.startupPolicy", "LeaderReady", "LeaderCreated", "Ready"), inStages),
		vary("$role.restartPolicy", "None", "Default", "RecreateGroupAfterStart", "Always"),
		vary("spec.networkConfig", "{}", "{subdomainPolicy: UniquePerReplica}", "{subdomainPolicy: Unique}"),
		all(vary("spec.rolloutStrategy.rollingUpdateConfiguration", "{}", "{maxUnavailable: 0}", "{maxUnavailable: 0, maxSurge: 1}", "{maxUnavailable: 50%}",
			"{maxSurge: 100%}", "{maxSurge: 101%}", `{maxSurge: "1"}`, "{partition: -1}"), vary("spec.replicas", "1", "2")),
		all(vary(lwsExclusive, NodeLabel, NodeLabel, "a b", `""`), vary("$role.size", "1", "2"), inStages),
		all(vary("metadata.annotations[leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology]", NodeLabel, "a b"), vary("$role.subGroupPolicy", "", "{subGroupSize: 2}")),
		all(mountsData, vary("$role.volumeClaimTemplates[0].metadata.name", "data", "data", "Data", ""), vary("$role.volumeClaimTemplates[0].spec", validClaimSpec, validClaimSpec, sizelessClaimSpec)),
		vary("$role.persistentVolumeClaimRetentionPolicy", "{whenDeleted: Delete, whenScaled: Retain}", "{whenDeleted: Delete}", "{whenDeleted: Keep}"),
		all(copied("$template", "$role.leaderTemplate"), vary("$role.size", "1", "2"), vary("$main.image", "a", "")),
		all(vary("$role.leaderTemplate.spec.containers", "[{name: a, image: a}]", "[]"), vary("$role.size", "1", "2")),
	}
)

var (
	replicaVariations = []variation{
		vary("$role.replicas", "", "0", "2", "-1"),
		vary("$role.restartPolicy", "Never", "OnFailure", "Always", "ExitCode", "never"),
		around(54),
		all(vary("$role.replicas", "1", "1", "1", "11"), around(53)),
		vary("spec.runPolicy.cleanPodPolicy", "Running", "None", "none"),
		vary("spec.runPolicy.backoffLimit", "0", "3", "-1"),
		vary("spec.runPolicy.activeDeadlineSeconds", "3600", "3600", "0", "-1"),
		vary("spec.runPolicy.ttlSecondsAfterFinished", "3600", "-1"),
		all(vary("$role.replicas", "0"), vary("$main.image", "", "a")),
	}

	leaderVariations = []variation{
		vary("$leader.replicas", "", "0", "1", "2"),
		copied("$template", "$leader.template"),
		copied("$template", "$leader.template"),
		vary("$leader.restartPolicy", "Never", "Always", "ExitCode", "Sometimes"),
		vary("$leader", "", "null"),
	}

	mapVariations = []variation{
		func(d *draft) {
			d.copy("$role", "$roles["+pick(d, "worker", "Workers", "Master", "Server")+"]")
			if d.oneIn(2) {
				d.set("$role", "")
			}
		},
		vary("$role", "", "null"),
		vary("$roles", "{}", ""),
	}

	portVariations = []variation{
		all(vary("$main.ports[0].name", "", "web", "pytorchjob-port", "tfjob-port", "xgboostjob-port", "master", "jaxjob-port"),
			vary("$main.ports[0].containerPort", "80", "23456", "2222", "9999", "36543", "6666")),
		vary("spec.runPolicy.managedBy", "kubeflow.org/training-operator", "kubeflow.org/training-operator", ""),
	}

	mpiVariations = []variation{
		vary("spec.slotsPerWorker", "0", "2", "-1"),
		vary("spec.mpiImplementation", "Intel", "MPICH", "intel"),
		all(vary("spec.launcherCreationPolicy", "AtStartup", "WaitForWorkersReady", "Wait"), inStages),
		vary("spec.sshAuthMountPath", "/home/a/.ssh", "/etc/mpi"),
		vary("spec.runLauncherAsWorker", "true"),
		vary("spec.runPolicy.managedBy", "kubeflow.org/mpi-operator", "example.com/a"),
	}

	elasticBounds = vary("spec.elasticPolicy", "{minReplicas: 1, maxReplicas: 2}", "{minReplicas: 2, maxReplicas: 1}", "{maxReplicas: 2}", "{minReplicas: 3}")

	pyTorchVariations = []variation{
		elasticBounds,
		all(elasticBounds, vary("spec.elasticPolicy.metrics", "[{type: Resource}]", "[{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]")),
		all(vary("spec.elasticPolicy", "{}", "{nProcPerNode: 2}", "{rdzvConf: []}", "{rdzvConf: [{key: a, value: b}]}"), vary("spec.nprocPerNode", "", "auto")),
		vary("spec.runPolicy.managedBy", "example.com/a", ""),
	}

	tfVariations = []variation{
		func(d *draft) {
			d.copy("$role", "$roles["+pick(d, "PS", "ps", "Evaluator", "param_server", "Master")+"]")
		},
		all(copied("$role", "$roles[Evaluator]"), around(51)),
	}
)
