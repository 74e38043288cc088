package rules_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

func withEnvFrom(b build.Builder, prefix string) build.Builder {
	return b.Container(func(c *corev1.Container) {
		c.EnvFrom = []corev1.EnvFromSource{{Prefix: prefix, SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "mine"}}}}
	})
}

// expectSaid checks that a rule has one finding with some words in it, or none where there are no words.
func expectSaid(t *testing.T, b build.Builder, rule, words string) {
	t.Helper()
	var said []string
	for _, finding := range (admitted{workload: b}).findings(t) {
		if finding.Rule == rule {
			said = append(said, finding.String())
		}
	}
	if len(said) != min(len(words), 1) || !strings.Contains(strings.Join(said, ""), words) {
		t.Errorf("got %q, want %q", said, words)
	}
}

func TestEnvFromNamesWhatIsHiddenOrMissing(t *testing.T) {
	set := build.New("JobSet")
	gpus := set.Pods(1).Limit("nvidia.com/gpu", "8").Annotate(api.AnnotationFramework, "torch")
	for name, test := range map[string]struct {
		workload build.Builder
		says     string
	}{
		"a job that needs nothing": {set, ""},
		"slices":                   {set.Groups(2).TPU("tpu-v6e-slice", "2x4", 4), "needs MEGASCALE_NUM_SLICES, MEGASCALE_COORDINATOR_ADDRESS, TPU_WORKER_HOSTNAMES, so"},
		"a slice with its own hosts": {set.TPU("tpu-v6e-slice", "2x4", 4).Container(func(c *corev1.Container) {
			c.Env = []corev1.EnvVar{{Name: "TPU_WORKER_HOSTNAMES", Value: "$(TPU_WORKER_HOSTNAMES)"}}
		}), ""},
		"torch":                       {set.Annotate(api.AnnotationFramework, "torch"), "needs PET_NNODES, PET_MASTER_ADDR, so"},
		"torch on GPUs":               {gpus, "leaves PET_NPROC_PER_NODE"},
		"with a count on the command": {gpus.Container(func(c *corev1.Container) { c.Command = []string{"torchrun", "--nproc-per-node=8"} }), ""},
	} {
		t.Run(name, func(t *testing.T) { expectSaid(t, withEnvFrom(test.workload, ""), "env-from", test.says) })
	}
}
