package limits_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

const (
	givesDeadline  = "job: {activeDeadlineSeconds: 60}\n"
	limitsDeadline = "limits: {maxActiveDeadlineSeconds: 60}\n"
	ownDeadline    = "spec.replicatedJobs.worker.template.spec.activeDeadlineSeconds"
)

func TestAPolicysDeadlineEndsAJobSet(t *testing.T) {
	plain := build.New("JobSet")
	twice := plain.Set("spec.failurePolicy.maxRestarts", "2")
	for _, test := range []struct {
		name, policy string
		jobSet       build.Builder
		getsRule     bool
	}{
		{"the default", givesDeadline, twice, true},
		{"restarts by annotation", givesDeadline + limitsDeadline, plain.Annotate(api.AnnotationRestart, "group"), true},
		{"no restarts", givesDeadline + limitsDeadline, plain, false},
		{"the user's own deadline", givesDeadline, twice.Set(ownDeadline, "60"), false},
		{"renewals that pass the limit", limitsDeadline, twice.Set(ownDeadline, "21"), true},
		{"renewals within the limit", limitsDeadline, twice.Set(ownDeadline, "20"), false},
	} {
		t.Run(test.name, func(t *testing.T) {
			created := create(t, under(test.policy), test.jobSet)
			want(t, "on create", created, "limit-deadline")
			policy := gjson.GetBytes(created.Workload.JSON(), "spec.failurePolicy")
			ends := policy.Get(`rules.0.[action,onJobFailureReasons]`).Raw == `["FailJobSet",["DeadlineExceeded"]]`
			if ends != test.getsRule {
				t.Errorf("the failure policy is %s", policy.Raw)
			}
			again := gjson.GetBytes(update(t, under("{}"), created.Workload, test.jobSet).Workload.JSON(), "spec.failurePolicy")
			if again.Get("[maxRestarts,rules]").Raw != policy.Get("[maxRestarts,rules]").Raw {
				t.Errorf("a re-apply turns %s into %s", policy.Raw, again.Raw)
			}
		})
	}
}

func TestTheUsersOwnFailureRulesAreJudgedAndKept(t *testing.T) {
	const ending = `{"action":"FailJobSet","onJobFailureReasons":["DeadlineExceeded"]}`
	for rules, renews := range map[string]bool{
		ending:                    false,
		`{"action":"FailJobSet"}`: false,
		`{"action":"FailJobSet","onJobFailureMessagePatterns":["deadline"]}`:              false,
		`{"action":"RestartJobSet","onJobFailureReasons":["PodFailurePolicy"]},` + ending: false,
		`{"action":"RestartJobSetAndIgnoreMaxRestarts"},` + ending:                        true,
		`{"action":"FailJobSet","onJobFailureReasons":["PodFailurePolicy"]}`:              true,
		`{"action":"FailJobSet","onJobFailureMessagePatterns":["memory"]}`:                true,
		`{"action":"FailJobSet","targetReplicatedJobs":["other"]}`:                        true,
	} {
		b := build.New("JobSet").Set("spec.failurePolicy", `{"maxRestarts":1,"rules":[`+rules+`]}`)
		var mentions []string
		if renews {
			mentions = []string{"spec.failurePolicy.rules", "each restart renews it"}
		}
		created := create(t, under(givesDeadline+limitsDeadline), b)
		want(t, rules, created, "limit-deadline", mentions...)
		want(t, rules, create(t, under(givesDeadline), b), "default-skipped", mentions...)
		if got := gjson.GetBytes(created.Workload.JSON(), "spec.failurePolicy.rules").Raw; got != "["+rules+"]" {
			t.Errorf("the rules [%s] became %s", rules, got)
		}
	}
}

func TestRestartsOnUpdate(t *testing.T) {
	a, once := under(limitsDeadline), build.New("JobSet").Set(ownDeadline, "60")
	restarts := once.Set("spec.failurePolicy.maxRestarts", "1")
	want(t, "added later", update(t, a, create(t, a, once).Workload, restarts), "limit-deadline", "each restart renews it")
	want(t, "from before the policy", update(t, a, restarts.Workload(), restarts.Set("spec.suspend", "true")), "limit-deadline")
}

func TestAPolicysDeadlineStopsAKubeflowJobsPods(t *testing.T) {
	const field = "spec.runPolicy.cleanPodPolicy"
	for _, kind := range []string{"PyTorchJob", "TFJob", "XGBoostJob", "PaddleJob", "JAXJob", "MPIJobV1"} {
		b := build.New(kind)
		for policy, wanted := range map[string]string{givesDeadline: "Running", limitsDeadline: "Running", "{}": "", "job: {activeDeadlineSeconds: 60, cleanPodPolicy: All}": "All"} {
			if got := gjson.GetBytes(create(t, under(policy), b).Workload.JSON(), field).Str; got != wanted {
				t.Errorf("%s under %s: got %q, want %q", kind, policy, got, wanted)
			}
		}
		keeps := b.Set(field, `"None"`)
		want(t, kind, create(t, under(givesDeadline+limitsDeadline), b), "limit-deadline")
		want(t, kind, create(t, under(givesDeadline+limitsDeadline), keeps), "limit-deadline", field)
		want(t, kind, create(t, under(givesDeadline), keeps), "default-skipped", field)
		want(t, kind, update(t, under(limitsDeadline), b.Workload(), b.Set("spec.runPolicy.suspend", "true")), "limit-deadline")
	}
}

func TestKeptAccelerators(t *testing.T) {
	const field, cleans = "spec.runPolicy.cleanPodPolicy", "job: {cleanPodPolicy: Running}"
	ungoverned := under("{}")
	ungoverned.Policies = build.Policies()
	for _, kind := range []string{"MPIJob", "MPIJobV1"} {
		b := build.New(kind).Limit(gpu, "8")
		want(t, "unset", create(t, under("{}"), b), "kept-accelerators", field)
		want(t, "claimed", create(t, under("{}"), claiming(build.New(kind), ownClaim)), "kept-accelerators", field)
		want(t, "no policy", create(t, ungoverned, b), "kept-accelerators")
		want(t, "its own deadline", create(t, ungoverned, b.Set("spec.runPolicy.activeDeadlineSeconds", "60")), "kept-accelerators", field)
		want(t, "set", create(t, under("{}"), b.Set(field, `"All"`)), "kept-accelerators")
		want(t, "the policy's", create(t, under(cleans), b), "kept-accelerators")
		want(t, "the user's wins", create(t, under(cleans), b.Set(field, `"None"`)), "kept-accelerators", field)
	}
	older := build.New("MPIJobV1").Limit(gpu, "8").Set("spec.cleanPodPolicy", `"None"`)
	want(t, "the older place", create(t, under(cleans), older), "kept-accelerators", "spec.cleanPodPolicy")
}
