package generator

import (
	"fmt"
	"math"

	"github.com/tidwall/gjson"

	"github.com/muster-dev/muster/internal/testing/sample"
)

const (
	rayHead     = "$cluster.headGroupSpec"
	rayHeadPod  = rayHead + ".template.spec"
	rayHeadMain = rayHeadPod + ".containers[0]"
	secondGroup = "$cluster.workerGroupSpecs[1]"
	rayRedis    = "$cluster.gcsFaultToleranceOptions"
)

var (
	autoscaling = vary("$cluster.enableInTreeAutoscaling", "true", "true", "")

	rayClusterVariations = []variation{
		all(vary("$role.replicas", "", "0", "2", "-1"), vary("$role.minReplicas", "", "1", "3", "-1"), vary("$role.maxReplicas", "", "0", "1", "3", "-1")),
		all(vary("$role.numOfHosts", "2", "2", "-1"), vary("$role.groupName", "work", sample.Letters(57), sample.Letters(58))),
		all(vary("$role.groupName", "Work", "a.b", "a_b", "a-", "head", "submitter", `""`, "", sample.Letters(63), sample.Letters(64)), vary("$role.replicas", "1")),
		all(copied("$role", secondGroup), vary(secondGroup+".groupName", "work", "Work", "more")),
		all(vary("$role.replicas", "0"), vary("$main.image", "", "a"), vary("$role.groupName", "a", "a_b")),
		all(vary("$role.replicas", "0", "1"), vary("$pod.containers", "[]")),
		all(vary("$role.suspend", "true", "false"), autoscaling),
		all(vary("$role.rayStartParams", "", `{num-cpus: "1"}`, `{labels: ""}`, `{node-manager-port: "1"}`), vary("$role.resources", "", `{CPU: "1"}`)),
		vary("$role.labels", "{zone: a}", "{zone: a-}", "{a/b/c: d}"),
		all(autoscaling, vary("$cluster.autoscalerOptions.version", "", "v1", "v2"), vary("$role.idleTimeoutSeconds", "", "0", "-1"), vary("$pod.restartPolicy", "", "Never", "Always")),
		all(autoscaling, vary("$cluster.autoscalerOptions.version", "", "v2", "v3"), vary(rayHeadMain+".env", `[{name: RAY_enable_autoscaler_v2, value: "1"}]`, `[{name: RAY_enable_autoscaler_v2, value: "0"}]`)),
		all(autoscaling, vary("$cluster.autoscalerOptions.version", "v2", ""), vary("$role.priority", "1"), vary("$cluster.rayVersion", "", "2.55.0", "2.56.0", "2.56.0")),
		all(autoscaling, vary("$cluster.autoscalerOptions", "{idleTimeoutSeconds: -1}", "{upscalingMode: Fast}", "{env: [{name: KUBERAY_GEN_AUTOSCALER_START_CMD}]}",
			"{resources: {requests: {cpu: 2}, limits: {cpu: 1}}}", "{volumeMounts: [{name: a, mountPath: /a}]}", "{volumeMounts: [{name: ray-logs, mountPath: /a}]}", "{imagePullPolicy: Often}")),
		all(autoscaling, vary(rayHeadPod+".containers[1]", "{name: autoscaler, image: a}", "{name: logs, image: a, volumeMounts: [{name: ray-logs, mountPath: /a}]}")),
		vary("$pod.initContainers", "[{name: wait-gcs-ready, image: a}]", "[{name: wait, image: a, volumeMounts: [{name: shared-mem, mountPath: /a}]}]"),
		all(vary(rayRedis, "", "{redisAddress: a}", "{redisAddress: a, storage: {}}"), vary("metadata.annotations[ray.io/ft-enabled]", "", "", `"true"`),
			vary(rayHeadMain+".env[0].name", "A", "RAY_REDIS_ADDRESS", "REDIS_PASSWORD", "REDIS_USERNAME")),
		all(vary(rayRedis, "", "{redisAddress: a}"), vary(rayHead+".rayStartParams", "{redis-password: a}", "{redis-username: a}")),
		all(vary("$cluster.authOptions", "{mode: token}", "{mode: Token}", "{mode: token, enableK8sTokenAuth: true}", "{enableK8sTokenAuth: true}",
			"{mode: token, enableK8sTokenAuth: true, secretName: a}"), vary("$cluster.rayVersion", "", "2.51.0", "2.52.0", "2.55.0", "nightly")),
		vary("$cluster.upgradeStrategy.type", "Recreate", "None", "Rolling"),
		vary(rayHeadMain+".ports", "[{name: dashboard, containerPort: 8265}, {name: serve, containerPort: 8000}]",
			"[{name: dashboard, containerPort: 8265}, {name: serve, containerPort: 8080}]", "[{name: dashboard, containerPort: 8265}, {name: serve, containerPort: 8080}, {name: metrics, containerPort: 9}]"),
		vary(rayHead+".serviceType", "NodePort", "ClusterIP", "Nodeport"),
		vary(rayHead+".headService", "{metadata: {name: ID-own}}", "{metadata: {name: ID.own}}", "{metadata: {labels: {a: b-}}}", "{spec: {ports: [{name: own, port: 1}]}}",
			"{spec: {ports: [{port: 1}]}}", "{spec: {ports: [{name: dashboard, port: 1}]}}", "{spec: {clusterIP: None, type: NodePort}}"),
		copied("$template", rayHead+".template"),
		copied("$template", rayHead+".template"),
		vary(rayHead, "", "{}"),
	}

	rayJobVariations = []variation{
		around(47),
		all(vary("spec.shutdownAfterJobFinishes", "", "true"), vary("spec.ttlSecondsAfterFinished", "0", "60", "-1")),
		all(vary("spec.submissionMode", "HTTPMode", "InteractiveMode", "SidecarMode", "K8sJob"), vary("spec.backoffLimit", "", "1", "-1")),
		all(vary("spec.submissionMode", "", "SidecarMode"), vary("spec.submitterConfig", "", "{backoffLimit: 0}", "{backoffLimit: -1}"), vary(rayHeadPod+".restartPolicy", "", "Never", "Always")),
		all(vary("spec.submissionMode", "", "", "HTTPMode", "SidecarMode"), copied("$template", "spec.submitterPodTemplate"), vary("spec.submitterPodTemplate.spec.restartPolicy", "", "Never", "OnFailure")),
		vary("spec.activeDeadlineSeconds", "3600", "0", "-1"),
		vary("spec.preRunningDeadlineSeconds", "3600", "0"),
		vary("spec.runtimeEnvYAML", `"pip: [a]"`, `"pip: [a"`, `"- a"`),
		all(vary("spec.metadata", "{a: b}"), vary("$cluster.rayVersion", "", "2.5.0", "2.6.0", "nightly")),
		vary(rayHeadMain+".ports", "[{name: gcs, containerPort: 6379}]", "[{containerPort: 8265}]", "[{name: dashboard, containerPort: 1}]"),
		all(autoscaling, vary("spec.shutdownAfterJobFinishes", "", "", "true"), vary("spec.deletionStrategy", "{}", "{onSuccess: {policy: DeleteSelf}}",
			"{onSuccess: {policy: DeleteWorkers}, onFailure: {policy: DeleteCluster}}", "{onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteNone}}", "{onSuccess: {}, onFailure: {}}")),
		all(vary("spec.shutdownAfterJobFinishes", "", "", "", "true"), vary("spec.deletionStrategy.deletionRules[0]", "{policy: DeleteCluster, condition: {jobStatus: FAILED, ttlSeconds: 5}}"),
			vary("spec.deletionStrategy.deletionRules[1].policy", "DeleteWorkers", "DeleteCluster", "DeleteSelf"),
			vary("spec.deletionStrategy.deletionRules[1].condition", "{jobStatus: FAILED}", "{jobStatus: FAILED, ttlSeconds: 9}", "{jobDeploymentStatus: Failed}", "{}")),
		vary("spec.rayClusterSpec", ""),
	}

	rayServiceVariations = []variation{
		around(47),
		vary("metadata.annotations[ray.io/initializing-timeout]", "30m", `"3600"`, `"0"`, "soon"),
		vary("spec.rayClusterDeletionDelaySeconds", "0", "-1"),
		vary("spec.upgradeStrategy.type", "None", "NewCluster", "Recreate", "NewClusterWithIncrementalUpgrade"),
	}
)

// ofRayCluster counts a cluster whose spec is at a path.
func ofRayCluster(cluster gjson.Result, path string) Children {
	c := Children{Roles: []Role{{Name: "head", Template: path + ".headGroupSpec.template", Pods: 1}}, Services: 1, Groups: 1}
	for i, group := range cluster.Get("workerGroupSpecs").Array() {
		replicas := min(max(count(group.Get("replicas"), 0), count(group.Get("minReplicas"), 0)), count(group.Get("maxReplicas"), math.MaxInt32))
		if group.Get("suspend").Bool() {
			replicas = 0
		}
		hosts := count(group.Get("numOfHosts"), 1)
		if hosts > 1 {
			c.Services = 2 // A headless one for all slices.
		}
		c.Roles = append(c.Roles, Role{Name: group.Get("groupName").String(), Template: fmt.Sprintf("%s.workerGroupSpecs[%d].template", path, i), Pods: replicas * hosts})
	}
	return c
}

// ofRayJob counts all that there is once the job has been submitted.
func ofRayJob(spec gjson.Result) Children {
	c := ofRayCluster(spec.Get("rayClusterSpec"), "spec.rayClusterSpec")
	switch spec.Get("submissionMode").String() {
	case "InteractiveMode":
		return c
	case "HTTPMode", "SidecarMode":
	default:
		c.Roles, c.Jobs = append(c.Roles, Role{Name: "submitter", Template: "spec.submitterPodTemplate", Pods: 1}), 1
	}
	c.Services++ // One under the job's own name.
	return c
}
