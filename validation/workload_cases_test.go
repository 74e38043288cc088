package validation_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// pair is a fault beside its nearest neighbour that passes: two values of one field.
type pair struct {
	name      string
	of        sample.Manifest
	field     string
	bad, good string
	// at is where the fault is reported, if not at the field.
	at string
	// says is a part of the message.
	says string
}

// forKinds repeats a pair for several kinds.
func forKinds(kinds []sample.Manifest, p pair) (pairs []pair) {
	for _, p.of = range kinds {
		pairs = append(pairs, p)
	}
	return pairs
}

// testPairs wants each fault reported once, by the given rule alone, and nothing said of its neighbour.
func testPairs(t *testing.T, rule string, lists ...[]pair) {
	t.Helper()
	const longestWarning = 125
	for _, p := range slices.Concat(lists...) {
		t.Run(p.of.String()+"/"+p.name, func(t *testing.T) {
			found := workloadFindings(t, p.of.With(p.field, p.bad))
			at := p.of.Path(cmp.Or(p.at, p.field))
			if len(found) != 1 || found[0].Rule != rule || found[0].Field != at || !strings.Contains(found[0].Message, p.says) {
				t.Fatalf("with %s: want only %s at %s, saying %q; got %q", p.bad, rule, at, p.says, found)
			}
			if found[0].Severity == v1alpha1.SeverityWarning && len(found[0].Message) > longestWarning {
				t.Errorf("the warning has %d characters: %s", len(found[0].Message), found[0].Message)
			}
			t.Log(found[0])
			wantNoFinding(t, p.of.With(p.field, p.good))
		})
	}
}

func wantNoFinding(t *testing.T, m sample.Manifest) {
	t.Helper()
	if found := workloadFindings(t, m); len(found) > 0 {
		t.Errorf("want no finding, got %q for %s", found, m.JSON())
	}
}

func workloadFindings(t *testing.T, m sample.Manifest) []validation.Finding {
	t.Helper()
	return ofWorkloadRules(validation.Check(validation.Input{Workload: decodeSample(t, m)}))
}

func ofWorkloadRules(findings []validation.Finding) []validation.Finding {
	return slices.DeleteFunc(findings, func(finding validation.Finding) bool {
		return !slices.ContainsFunc(validation.WorkloadRules(), func(rule validation.Rule) bool { return rule.ID == finding.Rule })
	})
}

func decodeSample(t testing.TB, m sample.Manifest) *workload.Workload {
	t.Helper()
	w, err := m.Kind.Decode(m.JSON())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

var (
	indexedJob = sample.Job.With("spec.completionMode", "Indexed").With("spec.completions", "10").With("spec.parallelism", "10")
	// twoStages has the replicated jobs work and then.
	twoStages  = sample.JobSet.Copy("$role", "spec.replicatedJobs[1]").With("spec.replicatedJobs[1].name", "then")
	withClaim  = sample.JobSet.With("$main.volumeMounts", "[{name: data, mountPath: /data}]").With("spec.volumeClaimPolicies[0].templates[0]", dataClaim)
	withLeader = sample.LeaderWorkerSet.Copy("$template", "$role.leaderTemplate")
	elasticJob = sample.PyTorchJob.With("$leader", "").With("$role.replicas", "2").With("spec.elasticPolicy", "{}")
	mpiKinds   = []sample.Manifest{sample.MPIJob, sample.MPIJobV1}
)

const (
	dataClaim = "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
	roleBody  = "{replicas: 1, template: {spec: {containers: [{name: %s, image: trainer}]}}}"
)

// onTPUs puts the workers on a slice.
func onTPUs(m sample.Manifest, accelerator, topology, chips string) sample.Manifest {
	return m.With("$main.resources.limits[google.com/tpu]", chips).With(acceleratorField, accelerator).With(topologyField, topology)
}

const (
	acceleratorField = "$pod.nodeSelector[cloud.google.com/gke-tpu-accelerator]"
	topologyField    = "$pod.nodeSelector[cloud.google.com/gke-tpu-topology]"
)
