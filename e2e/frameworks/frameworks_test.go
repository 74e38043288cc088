// Package frameworks_test starts the real frameworks and launchers with the commands and variables of rendered pods,
// one local process for each pod. It is opt-in ("make test-frameworks"), and needs Linux, and on PATH Open MPI and a
// python3 that has torch and jax.
package frameworks_test

import (
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestFrameworksAcceptTheVariables(t *testing.T) {
	optIn(t)
	scripts := map[string]string{api.FrameworkTorch: "torchrun testdata/allreduce.py", api.FrameworkJAX: "python3 testdata/initialize.py"}
	for framework, script := range scripts {
		for name, b := range map[string]build.Builder{
			"Job": build.New("Job"), "JobSet": build.New("JobSet").Groups(2), "JobSet with a leader": leaderAndWorkers(), "LeaderWorkerSet": build.New("LeaderWorkerSet"),
		} {
			t.Run(framework+" in a "+name, func(t *testing.T) {
				processes := render(t, b.Annotate(api.AnnotationFramework, framework))
				for i := range processes {
					processes[i].Command = []string{"sh", "-c", script}
				}
				if output, done := launch(t, processes, len(processes), patience); !done {
					t.Fatal(output)
				}
			})
		}
	}
}

func leaderAndWorkers() build.Builder {
	job := func(name string, pods int) string {
		b := build.New("JobSet").Pods(pods).Set("spec.replicatedJobs.worker.name", strconv.Quote(name))
		return gjson.Get(b.String(), "spec.replicatedJobs.0").Raw
	}
	return build.New("JobSet").Set("spec.replicatedJobs", "["+job("leader", 1)+","+job("workers", 2)+"]")
}
