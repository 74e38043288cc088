package limits_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// waitForStatus waits until a field of an object's status is there, and is as wanted.
func waitForStatus(t *testing.T, object *unstructured.Unstructured, field string, wanted func(value string) bool) {
	t.Helper()
	cluster.WaitFor(t, "the status has its "+field, func(ctx context.Context) error {
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		if value, found, _ := unstructured.NestedFieldNoCopy(object.Object, "status", field); !found || !wanted(fmt.Sprint(value)) {
			return fmt.Errorf("it is %v", value)
		}
		return nil
	})
}

func TestAPolicysDeadlineEndsAJobSet(t *testing.T) {
	t.Parallel()
	// JobSet defaults the last two fields only on create, so a file without them cannot be applied again.
	restarting := build.New("JobSet").Annotate(api.AnnotationRestart, "group").Annotate(api.AnnotationMaxRestarts, "1000").
		Set("spec.replicatedJobs.worker.template.spec.completionMode", `"Indexed"`).
		Set("spec.replicatedJobs.worker.template.spec.template.spec.restartPolicy", `"Never"`)
	withOwn := restarting.Set("spec.replicatedJobs.worker.template.spec.activeDeadlineSeconds", "1")
	for name, test := range map[string]struct {
		policy string
		jobSet build.Builder
	}{
		"default": {"job: {activeDeadlineSeconds: 1}", restarting},
		"limit":   {"limits: {maxActiveDeadlineSeconds: 1}", withOwn},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := newEditor(t)
			putPolicy(t, e.ns, "deadline", test.policy)
			object := e.apply(t, test.jobSet.String()).Must(t)
			born, _, _ := unstructured.NestedMap(object.Object, "spec", "failurePolicy")
			putPolicy(t, e.ns, "deadline", "{}")
			for _, side := range []string{"--server-side=true", "--server-side=false"} {
				e.kubectl("apply", side, "--filename", "-").WithInput(test.jobSet.String()).Must(t)
			}
			waitForStatus(t, object, "terminalState", func(state string) bool { return state == "Failed" })
			if restarts, _, _ := unstructured.NestedInt64(object.Object, "status", "restarts"); restarts > 0 {
				t.Errorf("it restarted %d times", restarts)
			}
			stored, _, _ := unstructured.NestedMap(object.Object, "spec", "failurePolicy")
			if diff := cmp.Diff(born, stored); diff != "" {
				t.Errorf("the re-applies changed the failure policy:\n%s", diff)
			}
		})
	}
	t.Run("control", func(t *testing.T) {
		t.Parallel()
		e := newEditor(t)
		object := e.apply(t, withOwn.String()).Must(t)
		waitForStatus(t, object, "restarts", func(restarts string) bool { return restarts != "0" })
		must(t, e.Delete(t.Context(), object))
	})
}

func TestRulesOfTheUsersThatRenewADeadlineAreRefused(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	policy := putPolicy(t, e.ns, "deadline", "{job: {activeDeadlineSeconds: 60}, limits: {maxActiveDeadlineSeconds: 60}}")
	try := func(rules string) error {
		return e.apply(t, build.New("JobSet").Set("spec.failurePolicy.rules", rules).String(), cluster.DryRun).Err
	}
	const always = `{"name":"always","action":"RestartJobSetAndIgnoreMaxRestarts"}`
	refused(t, "endless restarts", try("["+always+"]"), policy.Name, "limits.maxActiveDeadlineSeconds", "spec.failurePolicy.rules")
	must(t, try(`[{"name":"late","action":"FailJobSet","onJobFailureReasons":["DeadlineExceeded"]},`+always+"]"))
}

func TestAnEndedJobGivesUpItsPods(t *testing.T) {
	t.Parallel()
	const ending = "job: {activeDeadlineSeconds: 1}"
	for _, test := range []struct {
		name, kind, policy string
		own                bool
		left               int
	}{
		{"an MPIJob keeps its worker", "MPIJob", ending, false, 1},
		{"unless a policy cleans up", "MPIJob", "job: {activeDeadlineSeconds: 1, cleanPodPolicy: Running}", false, 0},
		{"a PyTorchJob works on after its own deadline", "PyTorchJob", "{}", true, 2},
		{"but not after a policy's", "PyTorchJob", "limits: {maxActiveDeadlineSeconds: 60}", true, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			e := newEditor(t)
			putPolicy(t, e.ns, "deadline", test.policy)
			const deadline = "spec.runPolicy.activeDeadlineSeconds"
			b := build.New(test.kind).Limit("example.com/gpu", "1")
			if test.own {
				b = b.Set(deadline, "60")
			}
			answer := e.apply(t, b.String())
			object := answer.Must(t)
			if warned := strings.Contains(fmt.Sprint(answer.Warnings), "kept-accelerators"); warned != (test.kind == "MPIJob" && test.left > 0) {
				t.Errorf("the warnings are %q", answer.Warnings)
			}
			if test.own {
				c.WaitForPods(t, e.ns, 2)
				e.apply(t, b.Set(deadline, "0").String()).Must(t) // The operator sets no timer.
			}
			waitForStatus(t, object, "conditions", func(conditions string) bool { return strings.Contains(conditions, "type:Failed") })
			c.WaitForPods(t, e.ns, test.left)
		})
	}
}
