package limits_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

func warned(t *testing.T, what string, warnings []string, mention string) {
	t.Helper()
	if !slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, mention) }) {
		t.Errorf("%s: got %q, want a warning with %q", what, warnings, mention)
	}
}

func TestATrialSwitchesOffNoOtherPolicy(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"Audit", "Warn"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			user, set := newEditor(t), build.New("JobSet")
			putPolicy(t, user.ns, "platform", `{job: {activeDeadlineSeconds: 3600}, queue: {name: research},
  limits: {maxPods: 4, maxActiveDeadlineSeconds: 3600, requireQueue: true, allowedQueues: [research]}}`)
			alone := user.apply(t, set.String(), cluster.DryRun).Must(t)

			putPolicy(t, user.ns, "experiment", "{priority: 1, mode: "+mode+", limits: {maxPods: 1}}")
			answer := user.apply(t, set.String(), cluster.DryRun)
			beside := answer.Must(t)
			if diff := cmp.Diff(alone.Object["spec"], beside.Object["spec"]); diff != "" || beside.GetLabels()["kueue.x-k8s.io/queue-name"] != "research" {
				t.Errorf("the trial changes the workload, which has the labels %v:\n%s", beside.GetLabels(), diff)
			}
			warned(t, "the trial's own limit", answer.Warnings, "would be refused")
			refused(t, "the other's limit", user.apply(t, set.Pods(5).String()).Err, "[limit-pods]", user.ns+"-platform")
			refused(t, "Muster's own rule", user.apply(t, set.Annotate("muster.dev/gang", "yes").String()).Err, "[annotation]")
		})
	}
}

func TestAddingAcceleratorsLaterBringsTheirPolicyInFull(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"LeaderWorkerSet", "CronJob", "PyTorchJob"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			user, plain := newEditor(t), suspended(kind).Pods(4)
			putPolicy(t, user.ns, "gpu", "{match: {usesAccelerators: true}, limits: {maxPods: 2, requiredLabels: [team]}}")
			user.apply(t, plain.String()).Must(t)
			accelerated := plain.Limit("example.com/gpu", "1")
			refused(t, "the update", user.apply(t, accelerated.String()).Err, "[limit-pods]", "metadata.labels[team]", user.ns+"-gpu")
			user.apply(t, accelerated.Pods(2).Label("team", "vision").String()).Must(t)
		})
	}
}

// suspended returns a workload that starts no pods. A LeaderWorkerSet cannot be suspended.
func suspended(kind string) build.Builder {
	switch b := build.New(kind); kind {
	case "LeaderWorkerSet":
		return b
	case "Job", "CronJob", "JobSet":
		return b.Set("spec.suspend", "true")
	default:
		return b.Set("spec.runPolicy.suspend", "true")
	}
}

func TestWhatWasOverALimitCanBeSuspendedShrunkAndDeleted(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string) {
		user := newEditor(t)
		sized := func(b build.Builder, n int) string {
			switch kind {
			case "Job":
				b = b.Pods(n).Set("spec.completions", "9")
			case "JobSet": // Its counts cannot change.
				b = b.Pods(4)
			case "LeaderWorkerSet":
				b = b.Groups(n - 1)
			default:
				b = b.Pods(n)
			}
			return b.Request("cpu", "1m").String()
		}
		stored := user.apply(t, sized(build.New(kind), 4)).Must(t)
		putPolicy(t, user.ns, "later", `limits: {maxPods: 1, maxResources: {cpu: 1m}, maxActiveDeadlineSeconds: 1, requiredLabels: [team], requireQueue: true}`)
		user.apply(t, sized(suspended(kind), 4)).Must(t)
		user.apply(t, sized(suspended(kind), 3)).Must(t)
		if kind != "JobSet" {
			refused(t, "growing again", user.apply(t, sized(suspended(kind), 4)).Err, "[limit-pods]", user.ns+"-later")
		}
		must(t, user.Delete(t.Context(), stored))
	})
}
