package defaulting_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// kubectl sends a manifest, and returns what it printed. A controller's write in between is no failure.
func kubectl(t *testing.T, ns, command string, b build.Builder) string {
	t.Helper()
	var result cluster.Result
	cluster.WaitFor(t, "kubectl meets no concurrent write", func(context.Context) error {
		result = c.Kubectl(append(strings.Fields(command), "-n", ns, "--validate=false", "-f", "-")...).WithInput(b.String()).Run(t)
		if strings.Contains(result.Stderr, "the object has been modified") {
			return errors.New(result.Stderr)
		}
		return nil
	})
	if result.ExitCode != 0 {
		t.Fatalf("kubectl %s: %s", command, result)
	}
	return result.Stdout
}

// One kind of each sort of schema: built in, with roles in a list, and with roles in a map.
func TestASelectorThatAPolicyAddsToSurvivesTheMoveToServerSideApply(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	for _, kind := range []string{"Job", "JobSet", "PyTorchJob"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := c.Namespace(t)
			putPolicy(t, ns, "pod: {nodeSelector: {pool: shared}}")
			b := build.New(kind).Select("zone", "mine")
			if kind == "JobSet" { // Its own webhook fills these in on create alone.
				b = b.Set("spec.replicatedJobs.worker.template.spec.completionMode", `"Indexed"`).
					Template(func(t *corev1.PodTemplateSpec) { t.Spec.RestartPolicy = corev1.RestartPolicyNever })
			}
			kubectl(t, ns, "create", b)
			if stored := kubectl(t, ns, "apply --server-side -o yaml", b); !strings.Contains(stored, "pool: shared") {
				t.Errorf("the policy's selector is gone:\n%s", stored)
			}
		})
	}
}

func TestAJobThatSpellsOutAServerDefaultCanBeAppliedAfterACreate(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	ns := c.Namespace(t)
	putPolicy(t, ns, "container: {imagePullPolicy: Always}")
	b := build.New("Job").Container(func(c *corev1.Container) { c.ImagePullPolicy = corev1.PullIfNotPresent })
	kubectl(t, ns, "create", b)
	equal(t, "pull policy", "Always", kubectl(t, ns, "apply -o jsonpath={.spec.template.spec.containers[0].imagePullPolicy}", b))
}

func TestARequestFollowsTheLimitOfASuspendedJob(t *testing.T) {
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	lower := func(ns string) (*batchv1.Job, error) {
		job := &batchv1.Job{}
		must(t, c.Client.Get(t.Context(), client.ObjectKeyFromObject(start(t, ns, build.New("Job").Limit("nvidia.com/gpu", "8").Set("spec.suspend", "true"))), job))
		patch := `[{"op":"replace","path":"/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu","value":"4"}]`
		return job, c.Client.Patch(t.Context(), job, client.RawPatch(types.JSONPatchType, []byte(patch)))
	}
	if _, err := lower(c.PlainNamespace(t)); apierrors.IsInvalid(err) {
		t.Skip("before Kubernetes 1.36, a Job's resources cannot change")
	}
	ns := c.Namespace(t)
	putPolicy(t, ns, "container: {requestsEqualLimits: true}")
	job, err := lower(ns)
	must(t, err)
	request := job.Spec.Template.Spec.Containers[0].Resources.Requests["nvidia.com/gpu"]
	equal(t, "request", "4", request.String())
}
