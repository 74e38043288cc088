package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestRestartPolicy(t *testing.T) {
	testPairs(t, "restart-policy",
		forKinds([]sample.Manifest{sample.Job, sample.CronJob}, pair{name: "unset", field: "$pod.restartPolicy", bad: "", good: "OnFailure"}),
		forKinds(append(sample.Kubeflow(), sample.MPIJobV1), pair{name: "misspelt", field: "$role.restartPolicy", bad: "never", good: "ExitCode"}),
		[]pair{
			{name: "always", of: sample.JobSet, field: "$pod.restartPolicy", bad: "Always", good: ""},
			{
				name: "the default against a failure policy", of: sample.JobSet.With("$job.podFailurePolicy.rules", "[{action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1]}}]"),
				field: "$pod.restartPolicy", bad: "", good: "Never",
			},
			{name: "never", of: sample.LeaderWorkerSet, field: "$pod.restartPolicy", bad: "Never", good: "Always"},
			{name: "exit code", of: sample.MPIJob, field: "$role.restartPolicy", bad: "ExitCode", good: "OnFailure"},
		},
	)
}
