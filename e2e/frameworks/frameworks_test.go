// Package frameworks_test starts the real frameworks with the variables of rendered pods, one local
// process for each pod. It is opt-in ("make test-frameworks"), and needs Linux and a python3 on PATH
// that has torch and jax.
package frameworks_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

// process is what testdata/launch.py needs to know of a pod.
type process struct {
	Host string            `json:"host"`
	Env  map[string]string `json:"env"`
}

func TestFrameworksAcceptTheVariables(t *testing.T) {
	if os.Getenv("MUSTER_TEST_FRAMEWORKS") == "" {
		t.Skip("run it with make test-frameworks")
	}
	commands := map[string][]string{
		api.FrameworkTorch: {"torchrun", "testdata/allreduce.py"},
		api.FrameworkJAX:   {"python3", "testdata/initialize.py"},
	}
	for framework, command := range commands {
		for name, b := range map[string]build.Builder{
			"Job": build.New("Job"), "JobSet": build.New("JobSet").Groups(2), "JobSet with a leader": leaderAndWorkers(), "LeaderWorkerSet": build.New("LeaderWorkerSet"),
		} {
			t.Run(framework+" in a "+name, func(t *testing.T) {
				processes := render(t, b.Annotate(api.AnnotationFramework, framework))
				// The frameworks listen on every interface, so they get a network of their own with loopback alone.
				launch := exec.CommandContext(t.Context(), "unshare", append([]string{"--map-root-user", "--net", "--mount", "python3", "testdata/launch.py"}, command...)...)
				launch.Stdin = bytes.NewReader(jsondoc.Marshal(processes))
				output, err := launch.CombinedOutput()
				for rank := range processes {
					if want := fmt.Sprintf("rank %d of %d is done", rank, len(processes)); err != nil || !strings.Contains(string(output), want) {
						t.Fatalf("want %q, got %v:\n%s", want, err, output)
					}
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

func render(t *testing.T, b build.Builder) (processes []process) {
	t.Helper()
	muster, err := tools.Muster(t.Context(), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), muster, "render", "--pods", "-o", "json", "-")
	command.Stdin, command.Stderr = bytes.NewReader(b.JSON()), t.Output()
	output, err := command.Output()
	var list struct{ Items []json.RawMessage }
	if err != nil || json.Unmarshal(output, &list) != nil {
		t.Fatalf("render: %v: %s", err, output)
	}
	for _, item := range list.Items {
		var pod corev1.Pod
		if json.Unmarshal(item, &pod) != nil || pod.Kind != "Pod" {
			continue
		}
		p := process{Host: pod.Spec.Hostname + "." + pod.Spec.Subdomain, Env: map[string]string{}}
		for _, env := range pod.Spec.Containers[0].Env {
			p.Env[env.Name] = env.Value
		}
		processes = append(processes, p)
	}
	if len(processes) < 2 {
		t.Fatalf("render gave %d pods", len(processes))
	}
	return processes
}
