package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestSharedMemory(t *testing.T) {
	ruletest.Run(t, "shared-memory",
		ruletest.ForKinds(sample.All(), ruletest.Pair{Name: "two GPUs", Field: "$main.resources.limits[nvidia.com/gpu]", Bad: "2", Good: "1", At: "$main"}),
		[]ruletest.Pair{
			{
				Name: "mounted elsewhere", Of: sample.Job.With("$main.resources.limits[amd.com/gpu]", "8").With("$pod.volumes[0].name", "a").With("$main.volumeMounts[0].name", "a"),
				Field: "$main.volumeMounts[0].mountPath", Bad: "/shm", Good: "/dev/shm/", At: "$main",
			},
			{
				Name: "the host's", Of: sample.Job.With("$main.resources.limits[nvidia.com/gpu]", "8"),
				Field: "$pod.hostIPC", Bad: "false", Good: "true", At: "$main",
			},
		},
	)
}
