package differential

import (
	"flag"
	"os"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/generator"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
)

var (
	workloads = flag.Int("workloads", 140, "how many workloads to generate")
	seed      = flag.Uint64("seed", 1, "the generator's seed")
)

const batchSize = 250

var c = cluster.New(cluster.Options{
	Components: []cluster.Component{cluster.Controllers, cluster.JobSet, cluster.LWS, cluster.MPIOperator, cluster.TrainingOperator},
	NoMuster:   true,
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

func TestMusterRefusesExactlyWhatCannotRun(t *testing.T) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName, Labels: map[string]string{generator.NodeLabel: "a"}}}
	if err := c.Client.Create(t.Context(), node); err != nil {
		t.Fatal(err)
	}
	var trials, afterSwap []*trial
	for _, trial := range generate(generator.Workloads(*seed), *workloads) {
		if trial.Manifest.Kind == sample.MPIJobV1.Kind {
			afterSwap = append(afterSwap, trial)
		} else {
			trials = append(trials, trial)
		}
	}
	runBatches(t, trials, 0)
	c.Uninstall(t, cluster.MPIOperator) // The two CRDs share a name.
	c.Install(t, cluster.MPIJobV1)
	runBatches(t, afterSwap, len(trials))

	trials = append(trials, afterSwap...)
	t.Logf("%d workloads with seed %d:\n%s", len(trials), *seed, table(trials))
}

func runBatches(t *testing.T, trials []*trial, first int) {
	for chunk := range slices.Chunk(trials, batchSize) {
		b := batch{namespace: generator.Namespace(first), trials: map[string]*trial{}}
		first += len(chunk)
		for _, trial := range chunk {
			trial.Manifest = trial.Manifest.With("metadata.namespace", b.namespace)
			trial.faults, trial.warnings = findingsIn(t, trial, trial.Manifest.JSON())
			b.trials[trial.ID] = trial
		}
		if err := b.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, trial := range chunk {
			judge(t, trial)
		}
		t.Log(first, "done")
	}
}

func judge(t *testing.T, trial *trial) {
	if v := trial.verdict(); v == falseRefusal || v == miss || trial.overshot() {
		t.Errorf("among the %s: %s\nMuster: %v\ncluster: %d of %d pods, %d of %d Jobs, %d of %d Services; refusal: %v; Event: %s",
			verdictNames[v], trial.Manifest.JSON(), trial.faults,
			trial.pods.Len(), trial.want.Pods(), trial.jobs.Len(), trial.want.Jobs, trial.services.Len(), trial.want.Services, trial.refusal, trial.complaint)
	}
	// The stored object has everyone's defaults, and all that is generated.
	if trial.refusal == nil {
		stored, _ := findingsIn(t, trial, trial.created)
		if !slices.EqualFunc(stored, trial.faults, func(a, b validation.Finding) bool { return a.Rule == b.Rule && a.Field == b.Field }) {
			t.Errorf("%s\nas written: %v\nas stored: %v", trial.Manifest.JSON(), trial.faults, stored)
		}
	}
}

// findingsIn returns what "muster check" reports.
func findingsIn(t *testing.T, trial *trial, object []byte) (faults, warnings []validation.Finding) {
	written, err := trial.Manifest.Kind.Decode(object)
	if err != nil {
		t.Fatalf("%v: %s", err, object)
	}
	outcome, err := admission.Admitter{Catalog: admission.Builtin(), Given: facts.Given{Named: trial.given}}.Offline(written)
	if err != nil {
		t.Fatalf("%v: %s", err, object)
	}
	for _, f := range outcome.Findings {
		if f.Severity == v1alpha1.SeverityError {
			faults = append(faults, f)
		} else {
			warnings = append(warnings, f)
		}
	}
	return faults, warnings
}
