package rules_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestEveryWorkloadRuleHasCases(t *testing.T) {
	reportedElsewhere := []string{"malformed", "duplicate-field", "unknown-field", "tpu-host-list"}
	for _, rule := range ruletest.Rules() {
		if slices.Contains(reportedElsewhere, rule.ID) {
			continue
		}
		folder := "spec/"
		if strings.HasPrefix(rule.ID, "tpu-") {
			folder = "tpu/"
		}
		file := folder + strings.ReplaceAll(rule.ID, "-", "_") + "_test.go"
		if source, err := os.ReadFile(file); err != nil || !strings.Contains(string(source), "ruletest.Run(t, "+strconv.Quote(rule.ID)) {
			t.Errorf("%s has no pairs in %s", rule.ID, file)
		}
	}
}

func TestSamplesCoverEveryKindAndPass(t *testing.T) {
	samples := slices.Concat(sample.All(), sample.Ray(), []sample.Manifest{sample.VolcanoJob, sample.TrainJob})
	for _, kind := range kinds.Builtin().All() {
		i := slices.IndexFunc(samples, func(m sample.Manifest) bool { return m.Kind == kind })
		if i < 0 {
			t.Fatalf("no sample of %s", kind.GroupVersionKind)
		}
		ruletest.WantNoFinding(t, samples[i])
	}
}

func TestAllFaultsComeInOneAnswer(t *testing.T) {
	m := sample.PyTorchJob.Named(60).With("$leader.replicas", "2").With("$role.restartPolicy", "Sometimes").With("$main.name", "main").With("$main.image", "")
	var ids []string
	for _, finding := range ruletest.Findings(t, m) {
		ids = append(ids, finding.Rule)
	}
	if want := []string{"container-name", "name-length", "pod-template", "replica-count", "restart-policy"}; !slices.Equal(want, ids) {
		t.Errorf("want %v, got %v", want, ids)
	}
}

func TestUpdateIsRefusedOnlyForWhatItIntroduces(t *testing.T) {
	badPort := sample.LeaderWorkerSet.With("$main.ports", "[{containerPort: 0}]")
	for name, c := range map[string]struct {
		old, updated sample.Manifest
		rule         string
	}{
		"an old fault stays":            {badPort, badPort.With("spec.replicas", "3"), ""},
		"scaling up wakes a template":   {badPort.With("spec.replicas", "0"), badPort, "pod-template"},
		"scaling up lengthens the name": {sample.LeaderWorkerSet.Named(50), sample.LeaderWorkerSet.Named(50).With("spec.replicas", "11"), "name-length"},
		"scaling to zero pauses":        {sample.Job, sample.Job.With("spec.parallelism", "0"), ""},
		"a zero deadline stops a job":   {sample.Job, sample.Job.With("spec.activeDeadlineSeconds", "0"), ""},
	} {
		found := ruletest.Rules().Check(validation.Input{Workload: ruletest.Decode(t, c.updated), Old: ruletest.Decode(t, c.old)})
		if got := append(found, validation.Finding{})[0].Rule; got != c.rule || len(found) > 1 {
			t.Errorf("%s: want %q, got %q", name, c.rule, found)
		}
	}
}

// What reaches the webhook has passed its cluster's schema, which may know more than we do.
func TestNewerSchemasAreTrusted(t *testing.T) {
	for _, m := range []sample.Manifest{
		sample.LeaderWorkerSet.With("$role.restartPolicy", "RecreateSubgroup"),
		sample.JobSet.With("spec.failurePolicy.rules", "[{action: RestartStage}]"),
		sample.TFJob.With("$main.env", "[{name: A}, {name: A}]"),
		sample.Job.With("spec.podReplacementPolicy", "Sooner"),
		sample.CronJob.With("spec.schedule", `"TZ=UTC * * * * *"`),
	} {
		withUID := m.With("metadata.uid", "abc")
		if found := ruletest.Rules().Check(validation.Input{Workload: ruletest.Decode(t, withUID), Accepted: true}); len(found) > 0 {
			t.Errorf("got %q for %s", found, withUID.JSON())
		}
		// A file is judged by our schema, even if it was exported from a cluster.
		for _, file := range []sample.Manifest{m, withUID, withUID.With("metadata.resourceVersion", `"1"`)} {
			if len(ruletest.Findings(t, file)) != 1 {
				t.Errorf("want one finding in %s", file.JSON())
			}
		}
	}
}

func TestExportWithGeneratedFieldsPasses(t *testing.T) {
	ruletest.WantNoFinding(t, sample.Job.
		With("metadata", `{name: train, uid: abc, resourceVersion: "1"}`).
		With("spec.selector.matchLabels", "{batch.kubernetes.io/controller-uid: abc}").
		With("$template.metadata.labels", "{batch.kubernetes.io/controller-uid: abc, controller-uid: abc, batch.kubernetes.io/job-name: train, job-name: train}"))
}

func TestCostDoesNotGrowWithReplicas(t *testing.T) {
	for _, m := range []sample.Manifest{sample.JobSet, sample.MPIJob, sample.PyTorchJob} {
		allocations := func(replicas string) float64 {
			w := ruletest.Decode(t, m.With("$role.replicas", replicas))
			return testing.AllocsPerRun(3, func() { rules.Builtin().Check(validation.Input{Workload: w}) })
		}
		if few, many := allocations("2"), allocations("2000000000"); many > 1.5*few {
			t.Errorf("%s: %v allocations for two replicas, and %v for two billion", m, few, many)
		}
	}
}

func TestNoEditPanicsOrChangesTheWorkload(t *testing.T) {
	fields := []string{
		"metadata.name", "metadata.generateName", "spec", "$role", "$role.replicas", "$role.size", "$role.name", "$role.dependsOn", "$template", "$pod",
		"$pod.containers", "$pod.volumes", "$pod.initContainers", "$main.ports", "$main.name", "$main.volumeMounts", "$main.resources.limits[google.com/tpu]",
		"$role.subGroupPolicy", "$role.subGroupPolicy.subGroupSize", "$role.volumeClaimTemplates", "spec.replicas", "spec.coordinator", "spec.elasticPolicy",
		"spec.elasticPolicy.minReplicas", "spec.elasticPolicy.metrics", "spec.failurePolicy.rules", "spec.successPolicy", "spec.selector", "spec.manualSelector",
		"spec.volumeClaimPolicies[0].templates", "spec.rolloutStrategy.rollingUpdateConfiguration.maxSurge", sample.TopologyField, sample.AcceleratorField,
	}
	values := []string{"", "null", "{}", "[]", "[{}]", "[null]", "[{}, {}]", "0", "-1", "4", "2147483647", "-2147483648", "true", `""`, "a", "4x4", "tpu-v6e-slice", "200%"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		m := sample.All()[random.IntN(len(sample.All()))]
		for range 1 + random.IntN(4) {
			if edited := m.With(fields[random.IntN(len(fields))], values[random.IntN(len(values))]); decodes(edited) {
				m = edited
			}
		}
		w := ruletest.Decode(t, m)
		first := rules.Builtin().Check(validation.Input{Workload: w})
		if second := rules.Builtin().Check(validation.Input{Workload: w}); !slices.Equal(first, second) {
			t.Fatalf("%s\nfirst gave %q\nand then %q", m.JSON(), first, second)
		}
	}
}

func decodes(m sample.Manifest) bool {
	_, err := m.Kind.Decode(m.JSON())
	return err == nil
}

func BenchmarkWorkloadCheck(b *testing.B) {
	for _, m := range sample.All() {
		input := validation.Input{Accepted: true, Workload: ruletest.Decode(b, m.With("metadata.uid", "abc").With("$main.image", "registry.example.com/trainer:1.0"))}
		b.Run(m.String(), func(b *testing.B) {
			b.ReportAllocs()
			all := rules.Builtin()
			for b.Loop() {
				all.Check(input)
			}
		})
	}
}
