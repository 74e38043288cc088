package rules_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

var (
	vcJob    = sample.VolcanoJob
	twoTasks = vcJob.Copy("$role", "spec.tasks[1]").With("spec.tasks[1].name", "then")
)

func TestVolcanosDemands(t *testing.T) {
	const claim = "{accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}"
	named, letters := vcJob.With("spec.plugins.svc", "[]"), sample.Letters
	withVolume := vcJob.With("spec.volumes", "[{mountPath: /data, volumeClaim: "+claim+"}]")
	for rule, pairs := range map[string][]ruletest.Pair{
		"name-length": {
			{Name: "the pod's name", Of: vcJob, Field: "metadata.name", Bad: letters(57), Good: letters(56)},
			{Name: "the last host name", Of: named.With("$role.replicas", "11"), Field: "metadata.name", Bad: letters(56), Good: letters(55)},
			{Name: "a volume's name", Of: withVolume, Field: "metadata.name", Bad: letters(51), Good: letters(50)},
		},
		"name-syntax":    {{Name: "a dot in a Service", Of: named, Field: "metadata.name", Bad: "a.b", Good: "a-b"}},
		"duplicate-role": {{Name: "a task", Of: twoTasks, Field: "spec.tasks[1].name", Bad: "work", Good: "", At: "spec.tasks[1]"}},
		"replica-count": {{
			Name: "partitions", Of: vcJob.With("$role.partitionPolicy", "{totalPartitions: 2, partitionSize: 2}"), Field: "$role.replicas", Bad: "3", Good: "4",
		}},
		"restart-policy": {{Name: "unknown", Of: vcJob, Field: "$pod.restartPolicy", Bad: "ExitCode", Good: ""}},
		"field-value": {
			{Name: "a task's minimum", Of: vcJob, Field: "$role.minAvailable", Bad: "2", Good: "1"},
			{Name: "a plugin", Of: vcJob, Field: "spec.plugins", Bad: "{scv: []}", Good: "{svc: []}", At: "spec.plugins[scv]"},
			{Name: "an action", Of: vcJob.With("$role.policies[0].event", "PodFailed"), Field: "$role.policies[0].action", Bad: "Restart", Good: "RestartJob"},
		},
		"dangling-reference": {
			{Name: "a dependency", Of: twoTasks, Field: "spec.tasks[1].dependsOn.name[0]", Bad: "works", Good: "work"},
			{Name: "mpi's master", Of: twoTasks, Field: "spec.plugins[mpi]", Bad: "[--worker=work]", Good: "[--worker=work, --master=then]"},
		},
		"field-conflict": {
			{Name: "a circle", Of: twoTasks.With("spec.tasks[1].dependsOn.name", "[work]"), Field: "$role.dependsOn", Bad: "{name: [then]}", Good: "{name: []}"},
			{Name: "exit code 0", Of: vcJob.With("spec.policies[0].action", "AbortJob"), Field: "spec.policies[0].exitCode", Bad: "0", Good: "1"},
			{Name: "a claim twice", Of: withVolume, Field: "spec.volumes[0].volumeClaimName", Bad: "mine", Good: "train-pvc-k3j2h4g5f6d7", At: "spec.volumes[0].volumeClaim"},
			{Name: "half a pinned CPU", Of: vcJob.With("$role.topologyPolicy", "restricted"), Field: "$main.resources.requests[cpu]", Bad: "1500m", Good: "2"},
		},
		"pod-template": {{
			Name: "a task without pods", Of: twoTasks.With("$role.replicas", "0"), Field: "$main.image", Bad: "", Good: `" a"`,
		}, {
			Name: "a name that only Kubernetes takes", Of: vcJob, Field: "$main.env[0].name", Bad: "1 a", Good: "A",
		}, {
			Name: "an injector's volume", Of: vcJob.With("$template.metadata.annotations[gke-gcsfuse/volumes]", `"true"`),
			Field: "$main.volumeMounts", Bad: "[{name: gke-gcsfuse-tmp, mountPath: /a}]", Good: "", At: "$main.volumeMounts[0].name",
		}},
		"controller-clash": {{
			Name: "the list of hosts", Of: named.With("$pod.volumes", "[{name: a}]").With("$main.volumeMounts[0].name", "a"),
			Field: "$main.volumeMounts[0].mountPath", Bad: "/etc/volcano", Good: "/a",
		}},
		"doubtful-value": {
			{Name: "pods that never complete", Of: vcJob.With("$role.policies", "[{event: TaskCompleted, action: CompleteJob}]"), Field: "$pod.restartPolicy", Bad: "", Good: "OnFailure"},
			{Name: "more successes than pods", Of: vcJob, Field: "spec.minSuccess", Bad: "2", Good: "1"},
			{Name: "a plugin without a value", Of: vcJob, Field: "spec.plugins[svc]", Bad: "null", Good: "[]"},
			{Name: "a task without replicas", Of: twoTasks, Field: "$role.replicas", Bad: "", Good: "0"},
		},
		"tpu-hosts": {{
			Name: "half a slice", Field: "$role.replicas", Bad: "2", Good: "4",
			Of: vcJob.With("$main.resources.limits[google.com/tpu]", "4").With("$pod.nodeSelector", "{cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4}"),
		}},
	} {
		ruletest.Run(t, rule, pairs)
	}
}

func TestVolcanosOwnGang(t *testing.T) {
	late := twoTasks.With("$role.replicas", "4").With("spec.tasks[1].dependsOn.name", "[work]")
	annotated := func(key, value string) sample.Manifest {
		return twoTasks.With("metadata.annotations[muster.dev/"+key+"]", `"`+value+`"`)
	}
	for name, c := range map[string]struct {
		of           sample.Manifest
		policy, rule string
		// holds is a field of the stored spec, and its value.
		holds string
	}{
		"a minimum above the pods":        {of: twoTasks.With("spec.minAvailable", "3"), rule: "gang-size"},
		"a late task in the default gang": {of: late, rule: "gang-counts-late-pods"},
		"a late task outside the gang":    {of: late.With("spec.minAvailable", "4")},
		"a late task by its own minimum":  {of: late.With("$role.minAvailable", "2"), rule: "gang-counts-late-pods"},
		"a task that waits for no pod":    {of: late.With("$role.minAvailable", "0")},
		"a gang, and no back end":         {of: annotated("gang", "true")},
		"no gang":                         {of: annotated("gang", "false"), rule: "annotation-no-effect"},
		"a leader to wait for":            {of: annotated("start", "leader-ready"), rule: "annotation-no-effect"},
		"a smaller gang":                  {of: annotated("min-available", "1"), holds: "minAvailable=1"},
		"restarts":                        {of: annotated("max-restarts", "0"), policy: "job: {backoffLimit: 5}", holds: "maxRetry=1"},
		"a back-off limit":                {of: twoTasks, policy: "job: {backoffLimit: 5}", holds: "maxRetry=6"},
		"another back end":                {of: twoTasks, policy: "gang: {backend: kai}", holds: "tasks.0.template.spec.schedulerName="},
		"the user's queue":                {of: annotated("queue", "mine"), policy: "limits: {requireQueue: true}", holds: "queue=mine"},
		"Volcano's queue in a policy":     {of: twoTasks, policy: "gang: {backend: volcano}\nqueue: {name: team}", holds: "queue=team"},
		"Kueue's queue in a policy":       {of: twoTasks, policy: "queue: {name: team}", rule: "default-skipped", holds: "queue="},
		"Kueue's label for a queue":       {of: twoTasks.With("metadata.labels[kueue.x-k8s.io/queue-name]", "a"), policy: "limits: {requireQueue: true}", rule: "limit-queue"},
		"a queue that is not allowed":     {of: twoTasks.With("spec.queue", "b"), policy: "limits: {allowedQueues: [a]}", rule: "limit-queue"},
		"a policy's priority":             {of: twoTasks, policy: "pod: {priorityClassName: low}", holds: "priorityClassName=low"},
		"the user's priority":             {of: twoTasks.With("spec.priorityClassName", "high"), policy: "pod: {priorityClassName: low}", holds: "tasks.0.template.spec.priorityClassName="},
		"no deadline under a limit":       {of: vcJob, policy: "limits: {maxActiveDeadlineSeconds: 60}", rule: "limit-deadline"},
		"a policy's restartPolicy":        {of: vcJob.With("$pod.restartPolicy", ""), policy: "pod: {restartPolicy: Never}", holds: "tasks.0.template.spec.restartPolicy=Never"},
		"a policy's volume beside one's own": {
			of:     vcJob.With("$pod.volumes", "[{name: own}]").With("$main.volumeMounts", "[{name: data, mountPath: /data}]"),
			policy: "pod: {volumes: [{name: data, emptyDir: {}}]}", holds: "tasks.0.template.spec.volumes.1.name=data",
		},
	} {
		t.Run(name, func(t *testing.T) {
			outcome, err := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(c.policy)}.Offline(ruletest.Decode(t, c.of))
			if err != nil {
				t.Fatal(err)
			}
			if found := outcome.Findings; len(found) != min(len(c.rule), 1) || len(found) == 1 && found[0].Rule != c.rule {
				t.Errorf("want %q, got %q", c.rule, found)
			}
			if path, value, _ := strings.Cut(c.holds, "="); path != "" && gjson.GetBytes(outcome.Workload.JSON(), "spec."+path).String() != value {
				t.Errorf("want %s in %s", c.holds, outcome.Workload.JSON())
			}
			if plan := outcome.Workload.Roles[0].Template.Annotations["muster.dev/plan"]; plan == "" || strings.Contains(plan, `"gang"`) || strings.Contains(plan, `"gate"`) {
				t.Errorf("the plan is %q", plan)
			}
		})
	}
}

// Volcano refuses an update that changes more than counts, and names the tasks only after Muster has planned them.
func TestAVolcanoJobKeepsItsTemplatesThroughAResize(t *testing.T) {
	admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies("pod: {nodeSelector: {pool: a}}")}
	nameless := twoTasks.With("$role.name", "").With("spec.tasks[1].name", "")
	created := admitter.Create(defaulting.Request{Workload: ruletest.Decode(t, nameless)}).Result.Object()
	stored, err := vcJob.Kind.Decode(created)
	if err != nil {
		t.Fatal(err)
	}
	resized := nameless.With("$role.name", "default0").With("spec.tasks[1].name", "default1").With("$role.replicas", "5")
	updated := admitter.Update(defaulting.Request{Workload: ruletest.Decode(t, resized)}, stored).Result.Object()
	const templates = "spec.tasks.#.template"
	before, after := gjson.GetBytes(created, templates).Raw, gjson.GetBytes(updated, templates).Raw
	if strings.Count(before, `"pool":"a"`) != 2 || !jsondoc.Equal([]byte(before), []byte(after)) {
		t.Errorf("the templates were %s\nand are %s", before, after)
	}
}
