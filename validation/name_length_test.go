package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestNameLength(t *testing.T) {
	testPairs(t, "name-length",
		forKinds([]sample.Manifest{sample.MPIJob, sample.PyTorchJob, sample.TFJob, sample.XGBoostJob, sample.PaddleJob, sample.JAXJob}, pair{name: "longest", field: "metadata.name", bad: sample.Letters(55), good: sample.Letters(54), says: "at most 54"}),
		forKinds([]sample.Manifest{sample.MPIJob.Named(54), sample.JAXJob.Named(54)}, pair{name: "one more worker", field: "$role.replicas", bad: "11", good: "10", at: "metadata.name"}),
		[]pair{
			{name: "longest", of: sample.Job, field: "metadata.name", bad: sample.Letters(64), good: sample.Letters(63), says: "at most 63"},
			{name: "indexed", of: indexedJob, field: "metadata.name", bad: sample.Letters(62), good: sample.Letters(61), says: "at most 61"},
			{
				name: "one more index", of: indexedJob.Named(61),
				field: "spec.completions", bad: "11", good: "10", at: "metadata.name", says: "at most 60",
			},
			{
				name: "own selector", of: sample.Job.With("spec.manualSelector", "true").With("spec.selector.matchLabels", "{a: b}").With("$template.metadata.labels", "{a: b}"),
				field: "metadata.name", bad: sample.Letters(254), good: sample.Letters(253),
			},
			{
				name: "longest", of: sample.CronJob,
				field: "metadata.name", bad: sample.Letters(53), good: sample.Letters(52), says: "at most 52",
			},
			{
				name: "indexed", of: sample.CronJob.Named(52).With("$job.completionMode", "Indexed"),
				field: "$job.completions", bad: "11", good: "10", at: "metadata.name", says: "at most 51",
			},
			{
				name: "with completions", of: sample.JobSet.With("$job.completions", "1"),
				field: "metadata.name", bad: sample.Letters(49), good: sample.Letters(48), says: "at most 48",
			},
			{name: "without completions", of: sample.JobSet, field: "metadata.name", bad: sample.Letters(55), good: sample.Letters(54)},
			{
				name: "not indexed", of: sample.JobSet.With("$job.completionMode", "NonIndexed"),
				field: "metadata.name", bad: sample.Letters(57), good: sample.Letters(56),
			},
			{
				name: "coordinator holds it twice", of: sample.JobSet.With("$job.completions", "1").With("spec.coordinator.replicatedJob", "work"),
				field: "metadata.name", bad: sample.Letters(27), good: sample.Letters(26), says: "at most 26",
			},
			{name: "no name is short enough", of: sample.JobSet, field: "$role.name", bad: sample.Letters(60), good: sample.Letters(53)},
			{
				name: "generated", of: sample.JobSet.With("metadata.name", ""),
				field: "metadata.generateName", bad: sample.Letters(50), good: sample.Letters(49), says: "at most 49",
			},
			{
				name: "already generated", of: sample.JobSet.With("metadata.generateName", sample.Letters(50)),
				field: "metadata.name", bad: sample.Letters(55), good: sample.Letters(54), at: "metadata.generateName", says: "at most 49",
			},
			{
				name: "claim", of: withClaim.With("$role.name", "w").With("$job.completionMode", "NonIndexed"),
				field: "metadata.name", bad: sample.Letters(59), good: sample.Letters(58), says: "claim name",
			},
			{
				name: "with workers", of: sample.LeaderWorkerSet,
				field: "metadata.name", bad: sample.Letters(51), good: sample.Letters(50), says: "at most 50",
			},
			{
				name: "leaders only", of: sample.LeaderWorkerSet.With("$role.size", "1"),
				field: "metadata.name", bad: sample.Letters(53), good: sample.Letters(52),
			},
			{name: "longest", of: sample.MPIJobV1.With("$role", ""), field: "metadata.name", bad: sample.Letters(64), good: sample.Letters(63)},
		},
	)
}
