package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNameLength(t *testing.T) {
	ruletest.Run(t, "name-length",
		ruletest.ForKinds([]sample.Manifest{sample.MPIJob, sample.PyTorchJob, sample.TFJob, sample.XGBoostJob, sample.PaddleJob, sample.JAXJob}, ruletest.Pair{Name: "longest", Field: "metadata.name", Bad: sample.Letters(55), Good: sample.Letters(54), Says: "at most 54"}),
		ruletest.ForKinds([]sample.Manifest{sample.MPIJob.Named(54), sample.JAXJob.Named(54)}, ruletest.Pair{Name: "one more worker", Field: "$role.replicas", Bad: "11", Good: "10", At: "metadata.name"}),
		[]ruletest.Pair{
			{Name: "longest", Of: sample.Job, Field: "metadata.name", Bad: sample.Letters(64), Good: sample.Letters(63), Says: "at most 63"},
			{Name: "indexed", Of: sample.IndexedJob, Field: "metadata.name", Bad: sample.Letters(62), Good: sample.Letters(61), Says: "at most 61"},
			{
				Name: "one more index", Of: sample.IndexedJob.Named(61),
				Field: "spec.completions", Bad: "11", Good: "10", At: "metadata.name", Says: "at most 60",
			},
			{
				Name: "own selector", Of: sample.Job.With("spec.manualSelector", "true").With("spec.selector.matchLabels", "{a: b}").With("$template.metadata.labels", "{a: b}"),
				Field: "metadata.name", Bad: sample.Letters(254), Good: sample.Letters(253),
			},
			{
				Name: "longest", Of: sample.CronJob,
				Field: "metadata.name", Bad: sample.Letters(53), Good: sample.Letters(52), Says: "at most 52",
			},
			{
				Name: "indexed", Of: sample.CronJob.Named(52).With("$job.completionMode", "Indexed"),
				Field: "$job.completions", Bad: "11", Good: "10", At: "metadata.name", Says: "at most 51",
			},
			{
				Name: "with completions", Of: sample.JobSet.With("$job.completions", "1"),
				Field: "metadata.name", Bad: sample.Letters(49), Good: sample.Letters(48), Says: "at most 48",
			},
			{Name: "without completions", Of: sample.JobSet, Field: "metadata.name", Bad: sample.Letters(55), Good: sample.Letters(54)},
			{
				Name: "not indexed", Of: sample.JobSet.With("$job.completionMode", "NonIndexed"),
				Field: "metadata.name", Bad: sample.Letters(57), Good: sample.Letters(56),
			},
			{
				Name: "coordinator holds it twice", Of: sample.JobSet.With("$job.completions", "1").With("spec.coordinator.replicatedJob", "work"),
				Field: "metadata.name", Bad: sample.Letters(27), Good: sample.Letters(26), Says: "at most 26",
			},
			{Name: "no name is short enough", Of: sample.JobSet, Field: "$role.name", Bad: sample.Letters(60), Good: sample.Letters(53)},
			{
				Name: "generated", Of: sample.JobSet.With("metadata.name", ""),
				Field: "metadata.generateName", Bad: sample.Letters(50), Good: sample.Letters(49), Says: "at most 49",
			},
			{
				Name: "already generated", Of: sample.JobSet.With("metadata.generateName", sample.Letters(50)),
				Field: "metadata.name", Bad: sample.Letters(55), Good: sample.Letters(54), At: "metadata.generateName", Says: "at most 49",
			},
			{
				Name: "claim", Of: sample.WithClaim.With("$role.name", "w").With("$job.completionMode", "NonIndexed"),
				Field: "metadata.name", Bad: sample.Letters(59), Good: sample.Letters(58), Says: "claim name",
			},
			{
				Name: "with workers", Of: sample.LeaderWorkerSet,
				Field: "metadata.name", Bad: sample.Letters(51), Good: sample.Letters(50), Says: "at most 50",
			},
			{
				Name: "leaders only", Of: sample.LeaderWorkerSet.With("$role.size", "1"),
				Field: "metadata.name", Bad: sample.Letters(53), Good: sample.Letters(52),
			},
			{Name: "longest", Of: sample.MPIJobV1.With("$role", ""), Field: "metadata.name", Bad: sample.Letters(64), Good: sample.Letters(63)},
		},
	)
}
