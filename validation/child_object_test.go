package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestChildObject(t *testing.T) {
	testPairs(t, "child-object",
		forKinds([]sample.Manifest{sample.Job, sample.CronJob, sample.JobSet}, pair{name: "negative", field: "$job.backoffLimit", bad: "-1", good: "0"}),
		forKinds(sample.Kubeflow(), pair{
			name:  "unnamed port",
			field: "$main.ports", bad: "[{containerPort: 80}]", good: "[{name: web, containerPort: 80}]", at: "$main.ports[0].name", says: "Service",
		}),
		[]pair{
			{
				name: "parallelism without completions", of: sample.JobSet.With("$job.parallelism", "2"),
				field: "$job.completions", bad: "", good: "2", says: "Indexed by default",
			},
			{name: "schedule", of: sample.CronJob, field: "spec.schedule", bad: `"* * * *"`, good: `"@hourly"`},
			{name: "time zone", of: sample.CronJob, field: "spec.timeZone", bad: "Europe/Atlantis", good: "Europe/Paris"},
			{name: "another Job's label", of: sample.Job, field: "$template.metadata.labels[job-name]", bad: "other", good: "train"},
			{
				name: "selector without its switch", of: sample.Job.With("spec.selector.matchLabels", "{a: b}").With("$template.metadata.labels", "{a: b}"),
				field: "spec.manualSelector", bad: "", good: "true", at: "spec.selector",
			},
			{name: "host name that is replaced", of: sample.JobSet, field: "$pod.hostname", bad: "a_b", good: "a-b"},
			{name: "deadline in a StatefulSet", of: withLeader, field: "$pod.activeDeadlineSeconds", bad: "60", good: ""},
			{name: "retention", of: withLeader, field: "$role.persistentVolumeClaimRetentionPolicy.whenScaled", bad: "Keep", good: "Retain"},
			{
				name: "claim", of: withClaim,
				field: "spec.volumeClaimPolicies[0].templates[0].spec.accessModes", bad: "[]", good: "[ReadWriteMany]",
			},
			{
				name: "the kind's port under another name", of: sample.PyTorchJob.With("$main.ports[0].containerPort", "23456"),
				field: "$main.ports[0].name", bad: "torch", good: "pytorchjob-port", at: "$main.ports[0]",
			},
			{
				name: "metric", of: elasticJob,
				field: "spec.elasticPolicy.metrics", bad: "[{type: Resource}]", good: "[{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]", at: "spec.elasticPolicy.metrics[0].resource",
			},
		},
	)
}
