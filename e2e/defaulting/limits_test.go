package defaulting_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// scale sets a workload's /scale subresource.
func scale(t *testing.T, ns string, b build.Builder, replicas int) error {
	t.Helper()
	object := cluster.Parse(t, b.String())[0]
	object.SetNamespace(ns)
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas))
	return c.Client.SubResource("scale").Patch(t.Context(), object, patch)
}

func refused(t *testing.T, what string, err error, mentions ...string) {
	t.Helper()
	for _, mention := range mentions {
		if err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("%s: got %v, want a refusal with %q", what, err, mention)
		}
	}
}

func TestLimitsOnCreateAndUpdate(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	torch := build.New("PyTorchJob").Set("spec.runPolicy.suspend", "true")
	deadline := func(seconds string) build.Builder { return torch.Set("spec.runPolicy.activeDeadlineSeconds", seconds) }
	const queue = "kueue.x-k8s.io/queue-name"
	for _, test := range []struct {
		limit, rule  string
		within, over build.Builder
	}{
		{"maxPods: 4", "limit-pods", torch.Pods(4), torch.Pods(5)},
		{"maxResources: {cpu: 3}", "limit-resources", torch.Request("cpu", "1500m"), torch.Request("cpu", "1501m")},
		{"maxActiveDeadlineSeconds: 60", "limit-deadline", deadline("60"), deadline("61")},
		{"requiredLabels: [team]", "limit-labels", torch.Label("team", "a"), torch},
		{"allowedQueues: [a]", "limit-queue", torch.Label(queue, "a"), torch.Label(queue, "b")},
		{"requireQueue: true", "limit-queue", torch.Label(queue, "a"), torch},
	} {
		t.Run(test.limit, func(t *testing.T) {
			t.Parallel()
			ns := c.Namespace(t)
			c.Apply(t, ns, test.over.Name("earlier").String()).Must(t)
			putPolicy(t, ns, "limits: {"+test.limit+"}")
			refused(t, "create", c.Apply(t, ns, test.over.String()).Err, test.rule, `policy "`+ns+`"`)
			c.Apply(t, ns, test.within.String()).Must(t)
			refused(t, "update", c.Apply(t, ns, test.over.String()).Err, test.rule, `policy "`+ns+`"`)
			c.Apply(t, ns, test.within.Label("other", "change").String()).Must(t)
			// What was over the limit before the policy came can still be updated.
			c.Apply(t, ns, test.over.Name("earlier").Label("other", "change").String()).Must(t)
		})
	}
}

func TestLimitsOnScale(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for _, limit := range []string{"maxPods: 4", "maxResources: {cpu: 4}"} {
		// The counts that make four pods.
		for kind, replicas := range map[string]int{"LeaderWorkerSet": 2, "PyTorchJob": 3, "PaddleJob": 3, "JAXJob": 4} {
			t.Run(limit+" "+kind, func(t *testing.T) {
				t.Parallel()
				ns, b := c.Namespace(t), build.New(kind).Request("cpu", "1")
				if kind != "LeaderWorkerSet" {
					b = b.Set("spec.runPolicy.suspend", "true")
				}
				c.Apply(t, ns, b.String()).Must(t)
				// The other limits do not depend on a count, so a scale cannot break them, even where they are broken already.
				putPolicy(t, ns, "limits: {requiredLabels: [team], requireQueue: true, maxActiveDeadlineSeconds: 1, "+limit+"}")
				cluster.WaitFor(t, "scaling to the limit succeeds", func(context.Context) error { return scale(t, ns, b, replicas) })
				refused(t, "scaling past it", scale(t, ns, b, replicas+1), `policy "`+ns+`"`)
			})
		}
	}
}

func TestOnlyASuspendedWorkloadWithRanksIsResized(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns, b := c.Namespace(t), build.New("JAXJob").Annotate(api.AnnotationFramework, "jax")
	start(t, ns, b)
	running := c.WaitForReadyPods(t, ns, 2)
	refused(t, "an update", c.Apply(t, ns, b.Pods(3).String()).Err, "[resize]")
	refused(t, "a scale", scale(t, ns, b, 3), "[resize]")

	start(t, ns, b.Set("spec.runPolicy.suspend", "true"))
	for _, pod := range running {
		c.WaitUntilGone(t, &pod) // On resuming, the operator takes a terminating pod for a failure.
	}
	start(t, ns, b.Pods(3).Set("spec.runPolicy.suspend", "false"))
	for _, pod := range c.WaitForReadyPods(t, ns, 3) {
		equal(t, pod.Name, "3", variable(pod.Spec.Containers[0], "JAX_NUM_PROCESSES"))
	}
}
