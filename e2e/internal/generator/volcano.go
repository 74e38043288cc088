package generator

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

const secondTask = "spec.tasks[1]"

var (
	twoTasks = all(copied("$role", secondTask), vary(secondTask+".name", "then"))

	lifecyclePolicies = []string{
		"[{event: PodFailed, action: RestartJob}]", "[{event: PodFailed, action: Restart}]", "[{event: PodRunning, action: AbortJob}]",
		"[{events: [PodFailed, PodFailed], action: RestartTask}]", "[{event: PodFailed, action: AbortJob}, {events: [PodFailed], action: RestartJob}]",
		`[{event: "*", action: RestartJob}]`, `[{events: ["*", PodFailed], action: RestartJob}]`, "[{action: RestartJob}]", "[{event: PodFailed}]",
		"[{exitCode: 3, action: RestartJob}]", "[{exitCode: 0, action: RestartJob}]", "[{exitCode: 3, action: Other}]",
		"[{exitCode: 3, event: PodFailed, action: RestartJob}]", "[{exitCode: 3, action: AbortJob}, {exitCode: 3, action: RestartJob}]",
	}

	volcanoVariations = []variation{
		vary("$role.replicas", "", "0", "2", "-1"),
		vary("$role.name", "", "a", "Work", "a.b", `"7"`, "a-"),
		all(vary("$role.replicas", "0", "2"), vary("spec.minAvailable", "0", "1", "2", "3", "-1")),
		all(vary("$role.replicas", "2"), vary("$role.minAvailable", "0", "2", "3", "-1")),
		vary("spec.minSuccess", "0", "1", "2"),
		vary("spec.maxRetry", "0", "1", "-1"),
		vary("spec.ttlSecondsAfterFinished", "3600", "-1"),
		vary("spec.queue", "default", "root", "Default"),
		around(56),
		all(vary("spec.plugins", "{svc: []}", "{ssh: []}", "{env: []}"), vary("$role.replicas", "1", "11"), around(55)),
		vary("spec.plugins", "{svc: []}", "{ssh: [], env: []}", "{scv: []}", "{mpi: []}", "{mpi: [--master=work, --worker=work]}", "{pytorch: []}",
			"{pytorch: [--master=work]}", "{tensorflow: []}", "{ray: []}", "{hcclrank: []}"),
		all(vary("spec.plugins.ray", "[--head=work]"), around(54)),
		all(vary("spec.plugins.svc", "[]"), vary("$main.volumeMounts", "[{name: a, mountPath: /etc/volcano}]", "[{name: a, mountPath: /a}]"), vary("$pod.volumes", "[{name: a}]")),
		vary("spec.policies", lifecyclePolicies...),
		vary("$role.policies", lifecyclePolicies...),
		all(vary("spec.volumes[0].mountPath", "/data", "/data", "/a:b", ""), vary("spec.volumes[0].volumeClaim", validClaimSpec, validClaimSpec, sizelessClaimSpec, "")),
		all(vary("spec.volumes", "[{mountPath: /data, volumeClaim: "+validClaimSpec+"}]"), around(50)),
		vary("spec.volumes", "[{mountPath: /data, volumeClaimName: a, volumeClaim: "+validClaimSpec+"}]"),
		all(vary("$role.topologyPolicy", "none", "restricted", "strict"), vary("$main.resources", "", "{limits: {cpu: 1}}", "{requests: {cpu: 1500m}}")),
		all(vary("$role.replicas", "4"), vary("$role.minAvailable", "", "", "2"), vary("$role.partitionPolicy", "{totalPartitions: 2, partitionSize: 2}",
			"{totalPartitions: 2, partitionSize: 2, minPartitions: 1}", "{totalPartitions: 2, partitionSize: 2, minPartitions: 3}", "{totalPartitions: 2, partitionSize: 3}", "{partitionSize: 4}")),
		vary("spec.networkTopology", "{mode: soft}", "{mode: firm}", "{highestTierAllowed: 1}", "{highestTierAllowed: 1, highestTierName: a}"),
		all(twoTasks, vary(secondTask+".name", "then", "work", ""), vary(secondTask+".replicas", "0", "1")),
		all(twoTasks, vary("spec.minAvailable", "1"), inStages,
			vary(secondTask+".dependsOn.name", "[work]", "[work]", "[then]", "[other]", "[work, work]"), vary("$role.dependsOn", "", "", "{name: [then]}")),
		vary("spec.tasks", "[]", ""), // Last, since the others need a task.
	}
)

func ofVolcanoJob(spec gjson.Result) Children {
	c := Children{Groups: 1}
	for i, task := range spec.Get("tasks").Array() {
		c.Roles = append(c.Roles, Role{Name: task.Get("name").String(), Template: fmt.Sprintf("spec.tasks[%d].template", i), Pods: count(task.Get("replicas"), 0)})
	}
	has := func(plugin string) bool { return spec.Get("plugins").Get(plugin).Exists() }
	if slices.ContainsFunc([]string{"svc", "mpi", "pytorch", "tensorflow", "ray"}, has) {
		c.Services++
	}
	if has("ray") {
		c.Services++
	}
	return c
}
