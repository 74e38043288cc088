package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

const policyFile = "testdata/policy.yaml"

func TestRenderMatchesTheRealPods(t *testing.T) {
	t.Parallel()
	for _, file := range glob(t, examples+"/*.yaml", "testdata/workloads/*.yaml") {
		if isStandard(cluster.Parse(t, read(t, file))[0]) {
			t.Run(filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				testRender(t, file)
			})
		}
	}
}

// testRender runs a workload with and without a policy.
func testRender(t *testing.T, file string) {
	enabled, governed := c.Namespace(t), c.Namespace(t)
	applyPolicy(t, governed)
	runs := []struct {
		name     string
		stored   *unstructured.Unstructured
		rendered rendering
	}{
		{"without a policy", start(t, enabled, read(t, file)), render(t, "-n", enabled, file)},
		{"with a policy", start(t, governed, read(t, file)), render(t, "-n", governed, "--policy", policyFile, "--namespace-labels", "e2e.test/policy=platform", file)},
	}
	for _, run := range runs {
		t.Run(run.name, func(t *testing.T) {
			compareStored(t, run.rendered.workload, run.stored)
			pods := c.WaitForPods(t, run.stored.GetNamespace(), len(run.rendered.pods))
			comparePods(t, run.rendered.pods, pods)
			compareCreated(t, run.rendered.created, run.stored.GetNamespace())
		})
	}
	audit(t, runs[1].stored)
}

func applyPolicy(t *testing.T, namespace string) {
	t.Helper()
	c.Apply(t, "", read(t, policyFile)).Must(t)
	label(t, namespace, "platform")
	cluster.WaitFor(t, "the policy is in force", func(context.Context) error {
		job := c.Create(t, namespace, read(t, examples+"/job.yaml"), cluster.DryRun).Must(t)
		if !strings.Contains(job.GetAnnotations()[api.AnnotationPlan], "prefetch") {
			return errors.New("a dry run gets none of its defaults")
		}
		return nil
	})
}

// start creates a workload, and makes a CronJob's run overdue.
func start(t *testing.T, namespace, manifest string) *unstructured.Unstructured {
	t.Helper()
	stored := c.Create(t, namespace, manifest).Must(t)
	if stored.GetKind() == "CronJob" {
		must(t, c.RunNow(t.Context(), namespace, stored.GetName()))
	}
	return stored
}

type rendering struct {
	workload *unstructured.Unstructured
	pods     []corev1.Pod
	created  []unstructured.Unstructured
}

func render(t *testing.T, args ...string) rendering {
	t.Helper()
	var list unstructured.UnstructuredList
	must(t, list.UnmarshalJSON([]byte(c.CLI(append([]string{"render", "--pods", "-o", "json", gangBackend, examples + "/runtimes"}, args...)...).Must(t))))
	r := rendering{workload: &list.Items[0]}
	for _, item := range list.Items[1:] {
		if item.GetKind() != "Pod" {
			r.created = append(r.created, item)
			continue
		}
		var pod corev1.Pod
		must(t, json.Unmarshal(jsondoc.Marshal(&item), &pod))
		r.pods = append(r.pods, pod)
	}
	if len(r.pods) == 0 {
		t.Fatal("no pod was rendered")
	}
	return r
}

// compareStored leaves out the record of additions, which notes the API server's own defaults.
func compareStored(t *testing.T, rendered, stored *unstructured.Unstructured) {
	t.Helper()
	unstructured.RemoveNestedField(rendered.Object, "metadata", "annotations", api.AnnotationPlan)
	wantNone(t, "rendered, but not stored", factsOf(rendered, "").Difference(factsOf(stored, "")))
}

// compareCreated waits until the reconciler has made as many objects of each kind as were rendered, and alike.
func compareCreated(t *testing.T, rendered []unstructured.Unstructured, namespace string) {
	t.Helper()
	for _, gvk := range createdKinds {
		want := slices.DeleteFunc(slices.Clone(rendered), func(o unstructured.Unstructured) bool { return o.GroupVersionKind() != gvk })
		cluster.WaitFor(t, "each "+gvk.Kind+" is as rendered", func(ctx context.Context) error {
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(gvk)
			if err := c.Client.List(ctx, &list, client.InNamespace(namespace), client.HasLabels{api.LabelManaged}); err != nil {
				return err
			}
			if missing := objectFacts(want).Difference(objectFacts(list.Items)); len(list.Items) != len(want) || missing.Len() > 0 {
				return fmt.Errorf("there are %d for %d rendered, and they lack %q", len(list.Items), len(want), sets.List(missing))
			}
			return nil
		})
	}
}

var createdKinds = []schema.GroupVersionKind{
	{Group: "scheduling.x-k8s.io", Version: "v1alpha1", Kind: "PodGroup"},
	{Group: "policy", Version: "v1", Kind: "PodDisruptionBudget"},
	{Version: "v1", Kind: "Service"},
}

func wantNone(t *testing.T, what string, found facts) {
	t.Helper()
	if found.Len() > 0 {
		t.Errorf("%s:\n%s", what, strings.Join(slices.Sorted(maps.Keys(found)), "\n"))
	}
}
