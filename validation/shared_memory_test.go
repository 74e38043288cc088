package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestSharedMemory(t *testing.T) {
	testPairs(t, "shared-memory",
		forKinds(sample.All(), pair{name: "two GPUs", field: "$main.resources.limits[nvidia.com/gpu]", bad: "2", good: "1", at: "$main"}),
		[]pair{
			{
				name: "mounted elsewhere", of: sample.Job.With("$main.resources.limits[amd.com/gpu]", "8").With("$pod.volumes[0].name", "a").With("$main.volumeMounts[0].name", "a"),
				field: "$main.volumeMounts[0].mountPath", bad: "/shm", good: "/dev/shm/", at: "$main",
			},
			{
				name: "the host's", of: sample.Job.With("$main.resources.limits[nvidia.com/gpu]", "8"),
				field: "$pod.hostIPC", bad: "false", good: "true", at: "$main",
			},
		},
	)
}
