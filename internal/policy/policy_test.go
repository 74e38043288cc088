package policy_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestMatch(t *testing.T) {
	job := build.New("Job")
	for _, test := range []struct {
		match    string
		workload build.Builder
		want     bool
	}{
		{"{}", job, true},
		{"{kinds: [JobSet]}", job, false},
		{"{kinds: [MPIJob]}", build.New("MPIJobV1"), true},
		{"{namespaceSelector: {matchLabels: {tier: gpu}}}", job, true},
		{"{namespaceSelector: {matchLabels: {tier: cpu}}}", job, false},
		{"{workloadSelector: {matchLabels: {a: b}}}", job, false},
		{"{workloadSelector: {matchLabels: {a: b}}}", job.Label("a", "b"), true},
		{"{workloadSelector: {matchLabels: {a: b}}}", job.Set("spec.template.metadata.labels", `{"a":"b"}`), true},
		{"{usesAccelerators: true}", job.Limit("amd.com/gpu", "1"), true},
		{"{usesAccelerators: true}", job.Limit("amd.com/gpu", "0").Limit("hugepages-2Mi", "2Mi"), false},
		{"{usesAccelerators: true}", job.Set("spec.template.spec.resourceClaims", `[{"name":"gpu"}]`), true},
		{"{usesAccelerators: false}", job, true},
	} {
		selection := admission.Admitter{
			Policies: build.Policies("{queue: {name: q}, match: " + test.match + "}"), NamespaceLabels: map[string]string{"tier": "gpu"},
		}.Match(test.workload.Workload())
		if got := selection.Defaults().Queue.Name == "q"; got != test.want {
			t.Errorf("%s on %s: got %t", test.match, test.workload, got)
		}
	}
}

func TestPriorityWinsFieldByFieldAndThenTheName(t *testing.T) {
	selection := build.Policies(
		"{job: {backoffLimit: 1, ttlSecondsAfterFinished: 1}, pod: {labels: {team: a}}, container: {env: [{name: A, value: a}, {name: B, value: a}]}}",
		"{job: {ttlSecondsAfterFinished: 2, activeDeadlineSeconds: 2}, pod: {labels: {team: b, tier: b}}}",
		"{priority: 1, job: {backoffLimit: 0}, container: {env: [{name: B, value: c}]}}",
	).Select(policy.Target{Kind: "Job"})
	want := build.Policy("want", `{job: {backoffLimit: 0, ttlSecondsAfterFinished: 1, activeDeadlineSeconds: 2},
  pod: {labels: {team: a, tier: b}}, container: {env: [{name: B, value: c}, {name: A, value: a}]}}`).Spec.Defaults
	if diff := cmp.Diff(want, selection.Defaults()); diff != "" {
		t.Error(diff)
	}
	sources := selection.Sources()
	if got := sources["job.backoffLimit"] + sources["pod.labels[tier]"] + sources["container.env[A]"]; got != "cba" {
		t.Errorf("the sources are %v", sources)
	}
}
