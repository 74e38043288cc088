package frameworks_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/fieldpath"

	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

// patience is how long a good job may take.
const patience = 10 * time.Minute

// process is what testdata/launch.py needs to know of a pod.
type process struct {
	Host    string            `json:"host"`
	Command []string          `json:"command"`
	Env     map[string]string `json:"env"`
}

func optIn(t *testing.T) {
	t.Helper()
	if os.Getenv("MUSTER_TEST_FRAMEWORKS") == "" {
		t.Skip("run it with make test-frameworks")
	}
}

// muster runs a command on a workload.
func muster(t *testing.T, b build.Builder, args ...string) []byte {
	t.Helper()
	program, err := tools.Muster(t.Context(), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, append(args, "-o", "json", "-")...)
	command.Stdin = bytes.NewReader(b.JSON())
	output, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		t.Fatalf("%s: %s%s", args[0], output, exit.Stderr)
	} else if err != nil {
		t.Fatal(err)
	}
	return output
}

func render(t *testing.T, b build.Builder) (processes []process) {
	t.Helper()
	var list struct{ Items []json.RawMessage }
	if err := json.Unmarshal(muster(t, b, "render", "--pods"), &list); err != nil {
		t.Fatal(err)
	}
	for _, item := range list.Items {
		var pod corev1.Pod
		if json.Unmarshal(item, &pod) != nil || pod.Kind != "Pod" {
			continue
		}
		container, name := pod.Spec.Containers[0], cmp.Or(pod.Spec.Hostname, pod.Name)
		p := process{Host: strings.TrimSuffix(name+"."+pod.Spec.Subdomain, "."), Command: container.Command, Env: map[string]string{"HOSTNAME": name}}
		for _, env := range container.Env {
			if p.Env[env.Name] = env.Value; env.ValueFrom != nil {
				p.Env[env.Name], _ = fieldpath.ExtractFieldPathAsString(&pod, env.ValueFrom.FieldRef.FieldPath)
			}
		}
		processes = append(processes, p)
	}
	if len(processes) < 2 {
		t.Fatalf("render gave %d pods", len(processes))
	}
	return processes
}

// launch reports whether all processes succeed in time, as one run of so many ranks.
func launch(t *testing.T, processes []process, ranks int, limit time.Duration) (output string, done bool) {
	t.Helper()
	// The frameworks listen on every interface, so they get a network of their own with loopback alone.
	command := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--net", "--mount", "--pid", "--kill-child",
		"python3", "testdata/launch.py", fmt.Sprint(limit.Seconds()))
	command.Stdin = bytes.NewReader(jsondoc.Marshal(processes))
	written, err := command.CombinedOutput()
	output, done = string(written), err == nil
	for rank := range ranks {
		done = done && strings.Contains(output, fmt.Sprintf("rank %d of %d is done", rank, ranks))
	}
	return output, done
}
