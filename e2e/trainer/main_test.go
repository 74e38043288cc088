// Package trainer_test runs TrainJobs under Kubeflow Trainer's real controller, and under Kueue.
package trainer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/sample"
)

var c = cluster.New(cluster.Options{
	Components: []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.JobSet},
	Nodes: []cluster.Node{{
		Labels: map[string]string{"pool": "gpu", "flavor": "spot"}, Capacity: map[corev1.ResourceName]string{"nvidia.com/gpu": "1000"},
	}},
	MusterFlags: []string{"--gang-backend=scheduler-plugins"},
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

// Muster starts without Trainer's kinds, and is never restarted.
func TestTrainer(t *testing.T) {
	c.Create(t, c.Namespace(t), string(sample.Job.JSON())).Must(t)
	c.Install(t, cluster.Trainer)
	c.Install(t, cluster.Kueue)
	for name, test := range map[string]func(*testing.T){
		"under a label, a queue and a gang": testUnderAPolicy,
		"suspended and resumed":             testSuspendedAndResumed,
		"its children answer to its limits": testChildren,
		"a JobSet that a user gives it":     testForgedChild,
		"an owner that Muster cannot know":  testUnknownOwner,
		"explain and status":                testExplain,
		"upstream's samples":                testSamples,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// stock is a TrainJob of two nodes, with the runtime that Trainer comes with. Kueue's webhook would put
// a bare number in quotes, and the file could not be applied again.
var stock = sample.TrainJob.With("spec.runtimeRef", "{name: torch-distributed}").With("spec.trainer.resourcesPerNode.limits[nvidia.com/gpu]", `"1"`)

// site is a namespace with a policy of its own.
type site struct {
	*testing.T
	namespace string
}

func newSite(t *testing.T, policy string) site {
	t.Helper()
	s := site{t, c.Namespace(t)}
	c.Create(t, "", fmt.Sprintf(`{apiVersion: muster.dev/v1alpha1, kind: WorkloadPolicy, metadata: {name: %[1]s},
  spec: {match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}}, container: {env: [{name: SITE, value: %[1]s}]}, %s}}`, s.namespace, policy)).Must(t)
	cluster.WaitFor(t, "the policy is in force", func(context.Context) error {
		answer := c.Create(t, s.namespace, string(sample.Job.JSON()), cluster.DryRun)
		if answer.Err != nil && strings.Contains(answer.Err.Error(), "[limit-") || answer.Err == nil && strings.Contains(answer.Objects[0].GetAnnotations()[api.AnnotationPlan], "SITE") {
			return nil
		}
		return errors.Join(errors.New("a dry run shows nothing of it"), answer.Err)
	})
	return s
}

func (s site) kubectl(args ...string) cluster.Command {
	return c.Kubectl(append([]string{"--namespace", s.namespace}, args...)...)
}

func (s site) create(m sample.Manifest) *unstructured.Unstructured {
	s.Helper()
	return c.Create(s, s.namespace, string(m.JSON())).Must(s)
}

func (s site) patch(object *unstructured.Unstructured, patch string) {
	s.Helper()
	must(s, c.Client.Patch(s.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// waitFor returns the objects of a kind once there are so many.
func (s site) waitFor(count int, apiVersion, kind string) []unstructured.Unstructured {
	s.Helper()
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(apiVersion)
	list.SetKind(kind + "List")
	cluster.WaitFor(s, fmt.Sprintf("there are %d of %s", count, kind), func(ctx context.Context) error {
		if err := c.Client.List(ctx, list, client.InNamespace(s.namespace)); err != nil || len(list.Items) == count {
			return err
		}
		return fmt.Errorf("there are %d", len(list.Items))
	})
	return list.Items
}

func (s site) want(what string, got, want any) {
	s.Helper()
	if got != want {
		s.Errorf("%s is %v, want %v", what, got, want)
	}
}

func (s site) wantText(what, got string, mentions ...string) {
	s.Helper()
	for _, mention := range mentions {
		if !strings.Contains(got, mention) {
			s.Errorf("%s lacks %q:\n%s", what, mention, got)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
