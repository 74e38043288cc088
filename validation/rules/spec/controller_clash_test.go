package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestControllerClash(t *testing.T) {
	ruletest.Run(t, "controller-clash", []ruletest.Pair{
		{Name: "volume", Of: sample.MPIJob, Field: "$pod.volumes[0].name", Bad: "ssh-auth", Good: "keys"},
		{Name: "volume", Of: sample.MPIJobV1, Field: "$pod.volumes[0].name", Bad: "mpi-job-config", Good: "config"},
		{
			Name: "mount", Of: sample.MPIJob.With("$pod.volumes[0].name", "keys").With("$main.volumeMounts[0].name", "keys"),
			Field: "$main.volumeMounts[0].mountPath", Bad: "/root/.ssh", Good: "/root/keys",
		},
		{
			Name: "init container", Of: sample.PyTorchJob.With("$pod.initContainers[0].image", "a"),
			Field: "$pod.initContainers[0].name", Bad: "init-pytorch", Good: "init",
		},
	})
}
