package payload_test

import (
	"testing"

	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/e2e/internal/payload"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

func admit(t testing.TB, set *jobset.JobSet) (*workload.Workload, []validation.Finding) {
	t.Helper()
	admitter := admission.Admitter{Catalog: admission.Builtin()}
	w, err := admitter.Kinds.Get(set.GroupVersionKind()).Decode(jsondoc.Marshal(set))
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := admitter.Offline(w)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Workload, outcome.Findings
}

// A script that the reader gave up on would be cheap to judge.
func TestTheScriptIsReadToItsEnd(t *testing.T) {
	set := payload.ScriptedJobSet("train")
	if _, findings := admit(t, set); len(findings) > 0 {
		t.Errorf("want no finding, got %q", findings)
	}
	set.Spec.ReplicatedJobs[0].Template.Spec.Parallelism = new(int32(2))
	if _, findings := admit(t, set); len(findings) != 1 || findings[0].Rule != "launcher-nodes" {
		t.Errorf("with too few pods, want launcher-nodes, got %q", findings)
	}
}
