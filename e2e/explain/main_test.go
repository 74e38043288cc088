// Package explain tests "muster explain" against real controllers and a real scheduler. Only what a
// kubelet would report is written by the tests.
package explain

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/explain"
	"github.com/muster-dev/muster/internal/diagnosis"
)

var c = cluster.New(cluster.Options{
	Components: append(cluster.Standard(), cluster.Kueue),
	Nodes: []cluster.Node{
		{Name: "cpu-0"},
		gpuNode("gpu-a0", "a"), gpuNode("gpu-a1", "a"), gpuNode("gpu-b0", "b"),
		{Name: "reserved-0", Labels: map[string]string{"pool": "reserved"}, Taints: []corev1.Taint{{Key: "team", Value: "vision", Effect: corev1.TaintEffectNoSchedule}}},
	},
	Backend: cluster.ChosenBackend(),
})

// gpuNode returns a node whose GPUs no test ever gets to keep.
func gpuNode(name, rack string) cluster.Node {
	return cluster.Node{
		Name: name, Labels: map[string]string{"pool": "gpu", "example.com/rack": rack},
		Capacity: map[corev1.ResourceName]string{"nvidia.com/gpu": "8"},
	}
}

func TestMain(m *testing.M) {
	utilruntime.Must(flag.Set("test.parallel", "6")) // The tests mostly wait. The command line is parsed later, and wins.
	os.Exit(c.Run(m))
}

// run runs the command in this process, which is much cheaper than starting the binary for each poll.
func run(ctx context.Context, args ...string) (string, error) {
	streams, _, out, _ := genericiooptions.NewTestIOStreams()
	cmd := explain.Command(streams, admission.Builtin())
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetOut(out)
	cmd.SetArgs(append([]string{"--kubeconfig", c.Kubeconfig}, args...))
	err := cmd.ExecuteContext(ctx)
	return out.String(), err
}

// answer is what a test expects to be told.
type answer struct {
	state diagnosis.State
	// cause is the id of the first cause. Empty means that there is none.
	cause string
	// only says that there is no second cause.
	only bool
	// says holds parts of the text.
	says []string
}

// expect waits for the answer, and returns it as text.
func expect(t *testing.T, namespace, target string, want answer, flags ...string) (text string) {
	t.Helper()
	args := append([]string{target, "-n", namespace}, flags...)
	cluster.WaitFor(t, fmt.Sprintf("%s is explained as %+v", target, want), func(ctx context.Context) error {
		out, err := run(ctx, append(args, "-o", "json")...)
		if err != nil {
			return err
		}
		var report diagnosis.Report
		if err := json.Unmarshal([]byte(out), &report); err != nil {
			return err
		}
		if !want.matches(&report) {
			return fmt.Errorf("it is %s, with the causes %+v", report.State, report.Causes)
		}
		if text, err = run(ctx, args...); err != nil {
			return err
		}
		for _, part := range want.says {
			if !strings.Contains(text, part) {
				return fmt.Errorf("%q is not in:\n%s", part, text)
			}
		}
		return nil
	})
	t.Log("\n" + text)
	return text
}

func (a answer) matches(report *diagnosis.Report) bool {
	if report.State != a.state || len(report.Causes) == 0 {
		return report.State == a.state && a.cause == ""
	}
	return report.Causes[0].ID == a.cause && (!a.only || len(report.Causes) == 1)
}

func pending(cause string, says ...string) answer {
	return answer{state: diagnosis.StatePending, cause: cause, only: true, says: says}
}

func healthy(says ...string) answer {
	return answer{state: diagnosis.StateRunning, says: says}
}
