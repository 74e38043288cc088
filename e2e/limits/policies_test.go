package limits_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// storeUnchecked stores a policy as another release would have: this one's webhook does not see it.
func storeUnchecked(t *testing.T, policy *v1alpha1.WorkloadPolicy) {
	t.Helper()
	must(t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var configuration admissionregistrationv1.ValidatingWebhookConfiguration
		if err := c.Client.Get(t.Context(), client.ObjectKey{Name: "muster"}, &configuration); err != nil {
			return err
		}
		for i := range configuration.Webhooks {
			if hook := &configuration.Webhooks[i]; hook.Rules[0].Resources[0] == "workloadpolicies" {
				hook.MatchConditions = append(hook.MatchConditions, admissionregistrationv1.MatchCondition{
					Name: policy.Name, Expression: fmt.Sprintf("request.operation != 'CREATE' || request.name != %q", policy.Name),
				})
			}
		}
		return c.Client.Update(t.Context(), &configuration)
	}))
	cluster.WaitFor(t, "the policy is stored", func(ctx context.Context) error { return c.Client.Create(ctx, policy) })
	waitUntilReady(t, policy)
}

func TestAPolicyFromANewerReleaseKeepsItsLimits(t *testing.T) {
	t.Parallel()
	user, job := newEditor(t), suspended("Job").Pods(3).String()
	const newer = "match: {kinds: [Job, NewerJob]}, rules: {newer-rule: warning}"
	policy := policyFor(user.ns, "newer", "{"+newer+", limits: {maxPods: 2}}")
	storeUnchecked(t, policy)
	if ready := policy.Status.Conditions[0]; ready.Reason != "PartlyInForce" || !strings.Contains(ready.Message, "NewerJob") || !strings.Contains(ready.Message, "newer-rule") {
		t.Errorf("the status says %+v", ready)
	}
	refused(t, "a Job", user.apply(t, job).Err, "[limit-pods]", policy.Name)
	user.apply(t, suspended("JobSet").Pods(3).String()).Must(t)

	putPolicy(t, user.ns, "newer", "{"+newer+", limits: {maxPods: 3}}")
	user.apply(t, job).Must(t)
}

func TestAPolicyThatCannotWork(t *testing.T) {
	t.Parallel()
	user := newEditor(t)
	try := func(spec string) ([]string, error) {
		ctx, warnings := cluster.CollectWarnings(t.Context())
		err := c.Client.Create(ctx, policyFor(user.ns, "new", spec), client.DryRunAll)
		return *warnings, err
	}
	_, err := try("{job: {activeDeadlineSeconds: 61}, queue: {name: visoin}, limits: {maxActiveDeadlineSeconds: 60, allowedQueues: [vision]}}")
	refused(t, "defaults past its own limits", err, "spec.job.activeDeadlineSeconds", "spec.queue.name")
	_, err = try("limits: {maxResources: {limits.nvidia.com/gpu: 8}}")
	refused(t, "a quota's spelling", err, "write nvidia.com/gpu")

	lower := putPolicy(t, user.ns, "lower", "limits: {maxPods: 2, allowedQueues: [vision]}")
	warnings, err := try("{priority: 1, queue: {name: speech}, limits: {maxPods: 8, maxResources: {example.com/nothing: 1}}}")
	must(t, err)
	warned(t, "a higher limit", warnings, fmt.Sprintf("spec.limits.maxPods: policy %q allows only 2", lower.Name))
	warned(t, "a default past the other's limit", warnings, "spec.queue.name")
	warned(t, "a resource that nothing has", warnings, "no node or DeviceClass supplies")

	putPolicy(t, user.ns, "higher", "{priority: 1, limits: {maxPods: 8}}")
	refused(t, "what the warning foretold", user.apply(t, build.New("Job").Pods(3).String()).Err, lower.Name)
}

func TestAUserWhoMayReadThePoliciesGetsTheClustersVerdict(t *testing.T) {
	t.Parallel()
	user, job := newEditor(t), suspended("Job").Name("new").String()
	user.apply(t, suspended("Job").Name("earlier").String()).Must(t)
	policy := putPolicy(t, user.ns, "deadline", "{job: {activeDeadlineSeconds: 60}, limits: {maxActiveDeadlineSeconds: 60}}")
	run := func(input string, code int, mention string, args ...string) {
		t.Helper()
		result := c.CLI(append(args, "--cluster", "--as", user.ns, "-n", user.ns, "-")...).WithInput(input).Run(t)
		if result.ExitCode != code || !strings.Contains(result.Stdout+result.Stderr, mention) {
			t.Errorf("%s: got %s, want the exit code %d and %q", args, result, code, mention)
		}
	}
	run(job, 2, "muster-policy-reader", "check")
	run(job, 2, "muster-policy-reader", "render")

	c.Kubectl("create", "clusterrolebinding", user.ns, "--clusterrole=muster-policy-reader", "--user", user.ns).Must(t)
	user.waitForRight(t, authorizationv1.ResourceAttributes{Verb: "list", Group: "muster.dev", Resource: "workloadpolicies"})
	run(job, 0, "0 errors", "check")
	run(job, 0, "spec.activeDeadlineSeconds: 60  # policy "+policy.Name, "render", "--diff")

	// The Job from before the policy will never get its default.
	user.apply(t, job).Must(t)
	running := user.kubectl("get", "jobs", "-o", "yaml").Must(t)
	run(running, 1, "error: Job/earlier: spec.activeDeadlineSeconds", "check")
	run(running, 1, "2 workloads in 1 file: 1 error", "check")
}
