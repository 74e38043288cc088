package launcher_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules/launcher"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestMain(m *testing.M) { os.Exit(build.RunSeeded(m)) }

const gpu = "nvidia.com/gpu"

// Each has two pods, and is called train.
var (
	jobSet     = build.New("JobSet")
	lws        = build.New("LeaderWorkerSet")
	pyTorchJob = build.New("PyTorchJob")
	plainJob   = build.New("Job")
	indexedJob = plainJob.Set("spec.completionMode", `"Indexed"`)
	namedJob   = indexedJob.Template(func(t *corev1.PodTemplateSpec) { t.Spec.Subdomain = "peers" })
)

// Two workers of two slots, beside a launcher.
var (
	mpiJob   = build.New("MPIJob").Pods(3).Set("spec.slotsPerWorker", "2")
	mpiJobV1 = build.New("MPIJobV1").Pods(3).Set("spec.slotsPerWorker", "2")
)

// A pair is a script with a fault, and the text to replace that mends it.
type pair struct {
	name              string
	of                build.Builder
	script, bad, good string
	says              string
}

// A sound case draws no finding.
type sound struct {
	name   string
	of     build.Builder
	script string
}

// testPairs wants the rule, and no other, to report each fault. In a script, % stands for the bad or the good text.
func testPairs(t *testing.T, rule string, pairs []pair) {
	t.Helper()
	for _, p := range pairs {
		t.Run(p.name, func(t *testing.T) {
			wantOnly(t, rule, p.says, running(p.of, strings.Replace(p.script, "%", p.bad, 1)))
			wantNone(t, running(p.of, strings.Replace(p.script, "%", p.good, 1)))
		})
	}
}

func testSound(t *testing.T, cases []sound) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { wantNone(t, running(c.of, c.script)) })
	}
}

func wantOnly(t *testing.T, rule, says string, b build.Builder) {
	t.Helper()
	const longestWarning = 140
	found := findings(t, b)
	if !slices.ContainsFunc(found, func(f validation.Finding) bool { return strings.Contains(f.String(), says) }) {
		t.Errorf("want a finding that says %q, got %q", says, found)
	}
	for _, f := range found {
		if t.Log(f); f.Rule != rule || len(f.Message) > longestWarning {
			t.Errorf("want only short findings of %s, got %q", rule, f)
		}
	}
}

func wantNone(t *testing.T, b build.Builder) {
	t.Helper()
	if found := findings(t, b); len(found) > 0 {
		t.Errorf("want no finding, got %q", found)
	}
}

type failer interface{ Fatal(args ...any) }

func findings(t failer, b build.Builder, services ...*corev1.Service) []validation.Finding {
	admitter := admission.Admitter{Catalog: admission.Catalog{Kinds: kinds.Builtin(), Rules: validation.NewRuleSet(launcher.Rules())}}
	admitter.Given.Services = services
	outcome, err := admitter.Offline(b.Set("metadata.namespace", `"lab"`).Workload())
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Findings
}

// running gives every pod a script or, where there is a hostfile, the launcher alone.
func running(b build.Builder, script string) build.Builder {
	if b.Workload().Hostfile != nil {
		return b.Leader(scripted(script))
	}
	return b.Template(scripted(script))
}

func scripted(script string) func(*corev1.PodTemplateSpec) {
	return func(t *corev1.PodTemplateSpec) { t.Spec.Containers[0].Command = []string{"bash", "-c", script} }
}

// withEnv takes entries of the form NAME=value.
func withEnv(b build.Builder, entries ...string) build.Builder {
	return b.Container(func(c *corev1.Container) {
		for _, entry := range entries {
			name, value, _ := strings.Cut(entry, "=")
			c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: value})
		}
	})
}

func withField(b build.Builder, name, path string) build.Builder {
	return b.Container(func(c *corev1.Container) {
		c.Env = append(c.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}})
	})
}

// twoRoles returns a JobSet with a pod called leader beside two workers.
func twoRoles(leader, worker string) build.Builder {
	job := func(name, pods, script string) string {
		return `{"name":"` + name + `","template":{"spec":{"parallelism":` + pods + `,"completions":` + pods +
			`,"template":{"spec":{"containers":[{"name":"main","image":"a","command":["bash","-c","` + script + `"]}]}}}}}`
	}
	return jobSet.Set("spec.replicatedJobs", "["+job("leader", "1", leader)+","+job("worker", "2", worker)+"]")
}
