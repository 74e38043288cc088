package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

const (
	rayHead     = "$cluster.headGroupSpec"
	rayHeadPod  = rayHead + ".template.spec"
	rayHeadMain = rayHeadPod + ".containers[0]"
	rayRedis    = "$cluster.gcsFaultToleranceOptions"
	rayScaler   = "$cluster.autoscalerOptions"
	rayRules    = "spec.deletionStrategy.deletionRules"
	rayPorts    = "{name: dashboard, containerPort: 8265}, {name: serve, containerPort: 8000}"
)

// inRay repeats a pair for the three kinds, after setting some fields to the values that follow them.
func inRay(p ruletest.Pair, settings ...string) []ruletest.Pair {
	kinds := sample.Ray()
	for i := range kinds {
		for j := 0; j < len(settings); j += 2 {
			kinds[i] = kinds[i].With(settings[j], settings[j+1])
		}
	}
	return ruletest.ForKinds(kinds, p)
}

func TestRayClustersThatTheOperatorRefuses(t *testing.T) {
	const autoscale, headEnv = "$cluster.enableInTreeAutoscaling", rayHeadMain + ".env[0]"
	const collector = "$cluster.historyServerOptions.collectorOptions"
	ruletest.Run(t, "field-conflict",
		inRay(ruletest.Pair{Name: "resources twice", Field: "$role.rayStartParams[num-gpus]", Bad: `"1"`}, "$role.resources", `{CPU: "1"}`),
		inRay(ruletest.Pair{Name: "labels as a parameter", Field: rayHead + ".rayStartParams[labels]", Bad: "a=b"}),
		inRay(ruletest.Pair{Name: "suspended group", Field: "$role.suspend", Bad: "true", Good: "false"}, autoscale, "true"),
		inRay(ruletest.Pair{Name: "restarts under v2", Field: "$cluster.rayVersion", Bad: "2.55.1", Good: "2.56.0", At: "$pod.restartPolicy"},
			autoscale, "true", rayScaler+".version", "v2", "$pod.restartPolicy", "Always"),
		inRay(ruletest.Pair{Name: "v2 without autoscaler", Field: autoscale, Good: "true", At: headEnv}, headEnv, `{name: RAY_enable_autoscaler_v2, value: "1"}`),
		inRay(ruletest.Pair{Name: "version twice", Field: rayScaler + ".version", Bad: "v1", At: headEnv}, autoscale, "true", headEnv, `{name: RAY_enable_autoscaler_v2, value: "0"}`),
		inRay(ruletest.Pair{Name: "idle timeout under v1", Field: rayScaler + ".version", Bad: "v1", Good: "v2", At: "$role.idleTimeoutSeconds"}, autoscale, "true", "$role.idleTimeoutSeconds", "60"),
		inRay(ruletest.Pair{Name: "priority", Field: "$cluster.rayVersion", Bad: "2.55.0", Good: "2.56.0"}, autoscale, "true", rayScaler+".version", "v2", "$role.priority", "1"),
		inRay(ruletest.Pair{Name: "Redis unannounced", Field: "metadata.annotations[ray.io/ft-enabled]", Good: `"True"`, At: headEnv}, headEnv, "{name: RAY_REDIS_ADDRESS, value: a}"),
		inRay(ruletest.Pair{Name: "fault tolerance twice", Field: "metadata.annotations[ray.io/ft-enabled]", Bad: `"false"`}, rayRedis, "{redisAddress: a}"),
		inRay(ruletest.Pair{Name: "password twice", Field: rayRedis, Bad: "{redisAddress: a}", At: rayHead + ".rayStartParams[redis-password]"}, rayHead+".rayStartParams", "{redis-password: a}"),
		inRay(ruletest.Pair{Name: "Redis user", Field: headEnv, Bad: "{name: REDIS_USERNAME}", Good: "{name: REDIS_PASSWORD}"}),
		inRay(ruletest.Pair{Name: "Redis beside RocksDB", Field: rayRedis + ".redisAddress", Bad: "a"}, rayRedis+".backend", "rocksdb"),
		inRay(ruletest.Pair{Name: "token", Field: "$cluster.rayVersion", Bad: "2.51.9", Good: "2.52.0"}, "$cluster.authOptions.mode", "token"),
		inRay(ruletest.Pair{Name: "rules for open traffic", Field: "$cluster.networkPolicy.mode", Bad: "DenyAllEgress", Good: "DenyAll", At: "$cluster.networkPolicy.head.ingressRules"},
			"$cluster.networkPolicy.head.ingressRules", "[{}]"),
		inRay(ruletest.Pair{Name: "own TLS", Field: "$cluster.tlsOptions.enabled", Bad: "true", Good: "false", At: "$main.env[0]"}, "$main.env[0].name", "RAY_USE_TLS"),
		inRay(ruletest.Pair{Name: "bucket", Field: collector + ".env[1]", Bad: "{name: GCS_BUCKET}", Good: "{name: GCS_BUCKET, value: a}", At: collector + ".env"},
			collector, "{image: a, env: [{name: STORAGE_BACKEND, value: gcs}]}"),
		inRay(ruletest.Pair{Name: "upgrade of a parent's cluster", Field: "$cluster.upgradeStrategy.type", Bad: "Recreate"})[1:],
		inRay(ruletest.Pair{Name: "account token in a parent", Field: "$cluster.authOptions.enableK8sTokenAuth", Bad: "true"}, "$cluster.authOptions.mode", "token", "$cluster.rayVersion", "2.55.0")[1:],
		inRay(ruletest.Pair{Name: "no dashboard", Field: rayHeadMain + ".ports", Bad: "[{name: serve, containerPort: 8000}]", Good: "[" + rayPorts + "]"})[1:],
	)
	ruletest.Run(t, "replica-count",
		inRay(ruletest.Pair{Name: "empty range", Field: "$role.minReplicas", Bad: "2", Good: "1", Says: "maxReplicas"}, "$role.maxReplicas", "1"),
		inRay(ruletest.Pair{Name: "negative maximum", Field: "$role.maxReplicas", Bad: "-1", Good: "1"}),
		inRay(ruletest.Pair{Name: "negative hosts", Field: "$role.numOfHosts", Bad: "-1", Good: "2"}),
	)
	ruletest.Run(t, "field-value",
		inRay(ruletest.Pair{Name: "group name", Field: "$role.groupName", Bad: "gpu_workers", Good: "GPU.workers"}),
		inRay(ruletest.Pair{Name: "name of slices", Field: "$role.groupName", Bad: sample.Letters(58), Good: sample.Letters(57)}, "$role.numOfHosts", "2"),
		inRay(ruletest.Pair{Name: "Ray's label", Field: "$role.labels[zone]", Bad: "a b", Good: "a"}),
	)
	ruletest.Run(t, "duplicate-role",
		inRay(ruletest.Pair{Name: "two groups", Field: "$cluster.workerGroupSpecs[1].groupName", Bad: "work", Good: "Work", At: "$cluster.workerGroupSpecs[1]"},
			"$cluster.workerGroupSpecs[1].template.spec.containers", "[{name: a, image: a}]"))
	ruletest.Run(t, "name-length", []ruletest.Pair{
		{Name: "name", Of: sample.RayCluster, Field: "metadata.name", Bad: sample.Letters(54), Good: sample.Letters(53)},
		{Name: "name", Of: sample.RayJob, Field: "metadata.name", Bad: sample.Letters(48), Good: sample.Letters(47)},
		{Name: "name", Of: sample.RayService, Field: "metadata.name", Bad: sample.Letters(48), Good: sample.Letters(47)},
	})
}

func TestWhatKubeRayAddsCanClash(t *testing.T) {
	const autoscale = "$cluster.enableInTreeAutoscaling"
	ruletest.Run(t, "controller-clash",
		inRay(ruletest.Pair{Name: "autoscaler", Field: autoscale, Bad: "true", At: rayHeadPod + ".containers[1].name"}, rayHeadPod+".containers[1]", "{name: autoscaler, image: a}"),
		inRay(ruletest.Pair{Name: "waiter", Field: "$pod.initContainers[0].name", Bad: "wait-gcs-ready", Good: "wait"}, "$pod.initContainers[0].image", "a"))
	ruletest.Run(t, "pod-template",
		inRay(ruletest.Pair{Name: "the autoscaler's mount", Field: rayScaler + ".volumeMounts[0].name", Bad: "logs", Good: "ray-logs"}, autoscale, "true", rayScaler+".volumeMounts[0].mountPath", "/logs"),
		inRay(ruletest.Pair{Name: "the autoscaler's volume", Field: autoscale, Good: "true", At: rayHeadPod + ".containers[1].volumeMounts[0].name"},
			rayHeadPod+".containers[1]", "{name: logs, image: a, volumeMounts: [{name: ray-logs, mountPath: /logs}]}"))
	ruletest.Run(t, "child-object",
		inRay(ruletest.Pair{Name: "the port for metrics", Field: rayHeadMain + ".ports[2].name", Bad: "web", Good: "metrics", At: rayHeadMain + ".ports[2]"}, rayHeadMain+".ports", "["+rayPorts+", {containerPort: 8080}]"),
		inRay(ruletest.Pair{Name: "a port of the Service's own", Field: rayHead + ".headService.spec.ports[0].name", Bad: "dashboard", Good: "web"}, rayHead+".headService.spec.ports[0].port", "80"),
		inRay(ruletest.Pair{Name: "type", Field: rayHead + ".serviceType", Bad: "Nodeport", Good: "NodePort"}))
}

func TestRayJobsAndServicesThatTheOperatorRefuses(t *testing.T) {
	job, service := sample.RayJob, sample.RayService
	guest := job.With("spec.rayClusterSpec", "").With("spec.clusterSelector", "{ray.io/cluster: shared}")
	sidecar, rules := job.With("spec.submissionMode", "SidecarMode"), job.With(rayRules, "[{policy: DeleteCluster, condition: {jobStatus: FAILED, ttlSeconds: 60}}]")
	submitter := job.Copy("$template", "spec.submitterPodTemplate")
	inSteps := service.With("$cluster.enableInTreeAutoscaling", "true").
		With("spec.upgradeStrategy", "{type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {maxSurgePercent: 20, stepSizePercent: 5, intervalSeconds: 9, gatewayClassName: a}}")
	ruletest.Run(t, "field-conflict", []ruletest.Pair{
		{Name: "TTL", Of: job.With("spec.ttlSecondsAfterFinished", "60"), Field: "spec.shutdownAfterJobFinishes", Good: "true", At: "spec.ttlSecondsAfterFinished"},
		{Name: "suspension", Of: job.With("spec.suspend", "true"), Field: "spec.shutdownAfterJobFinishes", Good: "true", At: "spec.suspend"},
		{Name: "no cluster", Of: guest, Field: "spec.clusterSelector", Good: "{ray.io/cluster: a}", At: "spec.rayClusterSpec"},
		{Name: "selector", Of: guest, Field: "spec.clusterSelector", Bad: "{app: a}", Good: "{ray.io/cluster: a}", At: "spec.clusterSelector[ray.io/cluster]"},
		{Name: "retry of a guest", Of: guest, Field: "spec.backoffLimit", Bad: "1", Good: "0"},
		{Name: "sidecar of a guest", Of: guest, Field: "spec.submissionMode", Bad: "SidecarMode", Good: "HTTPMode"},
		{Name: "interactive retry", Of: job.With("spec.submissionMode", "InteractiveMode"), Field: "spec.backoffLimit", Bad: "1"},
		{Name: "sidecar's Job", Of: sidecar, Field: "spec.submitterConfig", Bad: "{}"},
		{Name: "sidecar's restart", Of: sidecar, Field: rayHeadPod + ".restartPolicy", Bad: "Always", Good: "Never"},
		{Name: "metadata", Of: job.With("spec.metadata", "{a: b}"), Field: "$cluster.rayVersion", Bad: "2.5.1", Good: "2.6.0"},
		{Name: "rules and shutdown", Of: rules, Field: "spec.shutdownAfterJobFinishes", Bad: "true", At: rayRules},
		{Name: "rule twice", Of: rules.Copy(rayRules+"[0]", rayRules+"[1]"), Field: rayRules + "[1].condition.jobStatus", Bad: "FAILED", Good: "SUCCEEDED", At: rayRules + "[1]"},
		{Name: "order", Of: rules.With(rayRules+"[1]", "{policy: DeleteSelf, condition: {jobStatus: FAILED}}"), Field: rayRules + "[1].condition.ttlSeconds", Bad: "59", Good: "60"},
		{Name: "autoscaled workers", Of: rules.With("$cluster.enableInTreeAutoscaling", "true"), Field: rayRules + "[0].policy", Bad: "DeleteWorkers", Good: "DeleteSelf"},
		{Name: "one outcome", Of: job.With("spec.deletionStrategy.onSuccess.policy", "DeleteSelf"), Field: "spec.deletionStrategy.onFailure.policy", Good: "DeleteNone"},
		{Name: "named Service", Of: service, Field: rayHead + ".headService.metadata.name", Bad: "head"},
		{Name: "no port to serve", Of: service.With(rayHeadMain+".ports", "["+rayPorts+"]"), Field: rayHeadMain + ".ports[1].name", Bad: "web", Good: "serve-grpc", At: rayHeadMain + ".ports"},
		{Name: "steps", Of: inSteps, Field: "$cluster.enableInTreeAutoscaling", Good: "true"},
	})
	ruletest.Run(t, "field-value", []ruletest.Pair{
		{Name: "mode", Of: job, Field: "spec.submissionMode", Bad: "K8sJob", Good: "K8sJobMode"},
		{Name: "environment", Of: job, Field: "spec.runtimeEnvYAML", Bad: `"pip: [torch"`, Good: `"pip: [torch]"`},
		{Name: "resources", Of: job, Field: "spec.entrypointResources", Bad: `"TPU: 4"`, Good: `'{"TPU": 4}'`},
		{Name: "applications", Of: service, Field: "spec.serveConfigV2", Bad: `"- name: a"`, Good: `"applications: []"`},
		{Name: "timeout", Of: service, Field: "metadata.annotations[ray.io/initializing-timeout]", Bad: "0s", Good: "30m"},
		{Name: "step", Of: inSteps, Field: "spec.upgradeStrategy.clusterUpgradeOptions.stepSizePercent", Bad: "21", Good: "20"},
	})
	ruletest.Run(t, "restart-policy", []ruletest.Pair{{Name: "submitter", Of: submitter, Field: "spec.submitterPodTemplate.spec.restartPolicy", Good: "Never"}})
	ruletest.Run(t, "zero-deadline", []ruletest.Pair{{Name: "zero", Of: job, Field: "spec.activeDeadlineSeconds", Bad: "0", Good: "1"}})
}

func TestRaySettingsThatDoNotDoWhatTheySay(t *testing.T) {
	ruletest.Run(t, "doubtful-value",
		inRay(ruletest.Pair{Name: "the head's group name", Field: "$role.groupName", Bad: "headgroup", Good: "head"}),
		inRay(ruletest.Pair{Name: "clamped", Field: "$role.replicas", Bad: "5", Good: "4", Says: "makes 4"}, "$role.maxReplicas", "4"),
		inRay(ruletest.Pair{Name: "unit", Field: "$role.rayStartParams[num-cpus]", Bad: "500m", Good: `"1"`}),
		inRay(ruletest.Pair{Name: "object store", Field: "$role.rayStartParams[object-store-memory]", Bad: `"2000000000"`, Good: `"500000000"`}, "$main.resources.limits[memory]", "1Gi"),
		[]ruletest.Pair{
			{Name: "nothing to submit", Of: sample.RayJob, Field: "spec.entrypoint", Good: "python a.py"},
			{Name: "no node for the entrypoint", Of: sample.RayJob.With("$main.resources.limits[nvidia.com/gpu]", "1"), Field: "spec.entrypointNumGpus", Bad: "2", Good: "0.5"},
		})
}
