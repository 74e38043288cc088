package admission_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestModes(t *testing.T) {
	good := build.New("JobSet")
	broken := good.Annotate("muster.dev/gang", "yes")
	restarting := good.Set("spec.failurePolicy", `{"maxRestarts":9}`).Set("spec.replicatedJobs.worker.template.spec.activeDeadlineSeconds", "60")
	const defaults = "job: {backoffLimit: 0}, pod: {sharedMemory: true}"
	for name, test := range map[string]struct {
		policies []string
		workload build.Builder
		changed  bool
		want     []string
	}{
		"Enforce refuses":   {[]string{"{" + defaults + "}"}, broken, true, []string{"error annotation"}},
		"Warn still sets":   {[]string{"{mode: Warn, " + defaults + "}"}, broken, true, []string{"warning annotation Warn"}},
		"Audit only tells":  {[]string{"{mode: Audit, " + defaults + "}"}, broken, false, []string{"warning annotation Audit", "warning audit", "warning audit"}},
		"a rule is waived":  {[]string{`rules: {annotation: "off"}`}, broken, false, nil},
		"a rule is lowered": {[]string{`rules: {annotation: warning}`}, broken, false, []string{"warning annotation"}},
		"the user cannot waive an error": {
			nil, broken.Annotate("muster.dev/ignore-warnings", "annotation"), false, []string{"error annotation"},
		},
		"Audit judges the workload as it would be": {
			[]string{"{mode: Audit, queue: {name: q}, limits: {requireQueue: true}}"}, good, false, []string{"warning audit"},
		},
		"limits keep their own mode": {
			[]string{"{priority: 1, mode: Audit, limits: {maxPods: 1}}", "limits: {requiredLabels: [team]}"}, good, false, []string{"error limit-labels", "warning limit-pods Audit"},
		},
		"an audit that comes first withholds nothing of another policy's": {
			[]string{"mode: Audit", "{" + defaults + ", queue: {name: q}, limits: {requireQueue: true}}"}, broken, true, []string{"error annotation"},
		},
		"nor does Warn waive what another enforces": {
			[]string{"{priority: 1, mode: Warn, rules: {annotation: error}}", "{}"}, broken, false, []string{"error annotation"},
		},
		"an error that only Warn makes stays a warning": {
			[]string{"{mode: Warn, rules: {annotation: error}}", `rules: {annotation: "off"}`}, broken, false, []string{"warning annotation Warn"},
		},
		"an error that only Audit makes is told": {
			[]string{"{mode: Audit, rules: {annotation: error}}", `rules: {annotation: "off"}`}, broken, false, []string{"warning annotation Audit"},
		},
		"Warn is stricter than Audit": {
			[]string{"mode: Audit", "{mode: Warn, " + defaults + "}"}, broken, true, []string{"warning annotation Warn"},
		},
		"an audited default meets no enforced limit": {
			[]string{"{mode: Audit, queue: {name: q}}", "limits: {requireQueue: true}"}, good, false, []string{"error limit-queue", "warning audit"},
		},
		"but one that would break it is told": {
			[]string{"{mode: Audit, queue: {name: q}}", "limits: {allowedQueues: [r]}"}, good, false, []string{"warning limit-queue Audit", "warning audit"},
		},
		"an audit tells how a deadline would end the workload": {
			[]string{"{mode: Audit, limits: {maxActiveDeadlineSeconds: 60}}"}, restarting, false, []string{"warning audit"},
		},
		"what an audit tells is never an error": {
			[]string{"{mode: Audit, job: {backoffLimit: 0}}", "rules: {audit: error}"}, good, false, []string{"warning audit Audit"},
		},
		"a trial beside an enforced policy changes nothing": {
			[]string{"{priority: 1, mode: Enforce}", `{mode: Audit, job: {backoffLimit: 0}, rules: {annotation: "off"}}`}, broken, false, []string{"error annotation", "warning audit"},
		},
	} {
		outcome, err := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(test.policies...)}.Offline(test.workload.Workload())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range outcome.Findings {
			got = append(got, strings.TrimSpace(fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Waived)))
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if changed := strings.Contains(string(outcome.Workload.JSON()), `"backoffLimit":0`); changed != test.changed {
			t.Errorf("%s: the object is %s", name, outcome.Workload.JSON())
		}
		if len(test.policies) == 1 && strings.Contains(test.policies[0], "Audit") && string(outcome.Workload.JSON()) != test.workload.String() {
			t.Errorf("%s: an audit changed the object to %s", name, outcome.Workload.JSON())
		}
	}
}

func TestAWorkloadPastTheLimitsIsRefusedUnplanned(t *testing.T) {
	b := build.New("JobSet").Set("spec.replicatedJobs", "["+strings.Repeat(`{"name":"a"},`, 3000)+"{}]")
	outcome, err := admission.Admitter{Catalog: admission.Builtin()}.Offline(b.Workload())
	if err != nil || len(outcome.Findings) != 1 || outcome.Findings[0].Rule != "too-large" || len(outcome.Additions) > 0 {
		t.Errorf("got %v and %d additions (%v)", outcome.Findings, len(outcome.Additions), err)
	}
}
