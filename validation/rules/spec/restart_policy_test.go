package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestRestartPolicy(t *testing.T) {
	ruletest.Run(t, "restart-policy",
		ruletest.ForKinds([]sample.Manifest{sample.Job, sample.CronJob}, ruletest.Pair{Name: "unset", Field: "$pod.restartPolicy", Bad: "", Good: "OnFailure"}),
		ruletest.ForKinds(append(sample.Kubeflow(), sample.MPIJobV1), ruletest.Pair{Name: "misspelt", Field: "$role.restartPolicy", Bad: "never", Good: "ExitCode"}),
		[]ruletest.Pair{
			{Name: "always", Of: sample.JobSet, Field: "$pod.restartPolicy", Bad: "Always", Good: ""},
			{
				Name: "the default against a failure policy", Of: sample.JobSet.With("$job.podFailurePolicy.rules", "[{action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1]}}]"),
				Field: "$pod.restartPolicy", Bad: "", Good: "Never",
			},
			{Name: "never", Of: sample.LeaderWorkerSet, Field: "$pod.restartPolicy", Bad: "Never", Good: "Always"},
			{Name: "exit code", Of: sample.MPIJob, Field: "$role.restartPolicy", Bad: "ExitCode", Good: "OnFailure"},
		},
	)
}
