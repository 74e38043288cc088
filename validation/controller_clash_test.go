package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestControllerClash(t *testing.T) {
	testPairs(t, "controller-clash", []pair{
		{name: "volume", of: sample.MPIJob, field: "$pod.volumes[0].name", bad: "ssh-auth", good: "keys"},
		{name: "volume", of: sample.MPIJobV1, field: "$pod.volumes[0].name", bad: "mpi-job-config", good: "config"},
		{
			name: "mount", of: sample.MPIJob.With("$pod.volumes[0].name", "keys").With("$main.volumeMounts[0].name", "keys"),
			field: "$main.volumeMounts[0].mountPath", bad: "/root/.ssh", good: "/root/keys",
		},
		{
			name: "init container", of: sample.PyTorchJob.With("$pod.initContainers[0].image", "a"),
			field: "$pod.initContainers[0].name", bad: "init-pytorch", good: "init",
		},
	})
}
