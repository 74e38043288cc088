package validations

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestABadPolicyIsRefusedWithThePlaceAndTheReason(t *testing.T) {
	t.Parallel()
	for spec, want := range map[string]string{
		"validations: [{name: a, forEach: container, expression: container.imgae != ''}]": "spec.validations[0].expression: Invalid value: in \"a\", line 1, column 10: undefined field 'imgae'; did you mean image?",
		"validations: [{name: a, expression: workload.pods}]":                             "must give true or false",
		"validations: [{name: a, expression: 'lists.range(workload.pods).size() > 0'}]":   "its cost has no bound",
		"{validations: [{name: a, expression: 'true'}], match: {workloadSelector: {}}}":   "may not set validations",
		"exceptions: [{rules: [resources], namespace: a, reason: b}]":                     "spec.exceptions[0].expires: Required value",
	} {
		if err := c.Client.Create(t.Context(), build.Policy("bad", spec), client.DryRunAll); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestAnExceptionHoldsUntilItsEnd(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	policy := enforce(t, ns, build.Policy(ns, fmt.Sprintf(`{limits: {maxPods: 2}, validations: [%s],
  exceptions: [{rules: [registry, limit-pods], namespace: %s, name: big-run-*, expires: "2999-01-01T00:00:00Z", reason: a paper}]}`, registryRule, ns)))
	big, both := fromHub(build.New("Job")).Pods(4).Set("spec.suspend", "true"), joined([]string{ns + "/registry", "limit-pods"})
	if got := refusedBy(c.Create(t, ns, big.String()).Err); got != both {
		t.Errorf("another name is refused by %q", got)
	}
	generated := c.Create(t, ns, big.Name("").Set("metadata.generateName", `"big-run-"`).String(), cluster.DryRun)
	answer := c.Apply(t, ns, big.Name("big-run-1").String())
	answer.Must(t)
	for _, warnings := range [][]string{generated.Warnings, answer.Warnings} {
		if waivers := slices.DeleteFunc(warnings, func(w string) bool { return !strings.HasPrefix(w, "waived until 2999-01-01T00:00:00Z (a paper): ") }); len(waivers) != 2 {
			t.Errorf("the waivers are %q", waivers)
		}
	}

	// Nothing but the passing of time ends it.
	expireAt := func(end time.Time, expired int) {
		policy.Spec.Exceptions[0].Expires = metav1.NewTime(end)
		must(t, c.Client.Update(t.Context(), policy))
		awaitStatus(t, policy, fmt.Sprint(expired, " exceptions have expired"), func() bool { return len(policy.Status.ExpiredExceptions) == expired })
	}
	expireAt(time.Now().Add(3*time.Second), 1)
	if got := refusedBy(c.Create(t, ns, big.Name("big-run-2").String()).Err); got != both {
		t.Errorf("after the end, a new one is refused by %q", got)
	}
	c.Apply(t, ns, big.Name("big-run-1").Label("team", "a").Set("spec.suspend", "false").String()).Must(t)
	expireAt(time.Now().Add(time.Hour), 0)
}

func TestAChildsEditIsHeldToTheValidations(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	enforce(t, ns, build.Policy(ns, "validations: [{name: size, expression: workload.pods <= 3}]"))
	c.Create(t, ns, build.New("JobSet").Set("spec.replicatedJobs.worker.template.spec.completions", "9").String()).Must(t)
	child, user := &batchv1.Job{}, c.ClientAs(t, "ada")
	c.Apply(t, ns, `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: edit},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}, subjects: [{kind: User, name: ada}]}`).Must(t)
	cluster.WaitFor(t, "the user sees the child", func(ctx context.Context) error {
		return user.Get(ctx, client.ObjectKey{Namespace: ns, Name: "train-worker-0"}, child)
	})
	for pods, want := range map[int]string{3: "", 4: ns + "/size"} {
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"parallelism":%d}}`, pods))
		if got := refusedBy(user.Patch(t.Context(), child, patch, client.DryRunAll)); got != want {
			t.Errorf("%d pods are refused by %q, want %q", pods, got, want)
		}
	}
}
