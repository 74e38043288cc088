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
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

const policyFile = "testdata/policy.yaml"

func TestRenderMatchesTheRealPods(t *testing.T) {
	t.Parallel()
	for _, file := range glob(t, examples+"/*.yaml", "testdata/workloads/*.yaml") {
		if !isMPIJobV1(cluster.Parse(t, read(t, file))[0]) {
			t.Run(filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				testRender(t, file)
			})
		}
	}
}

// testRender runs a workload without Muster, with it, and under a policy. What Muster sets is whatever
// the first of these lacks, so the test needs no list of it.
func testRender(t *testing.T, file string) {
	plain, enabled, governed := c.PlainNamespace(t), c.Namespace(t), c.Namespace(t)
	applyPolicy(t, governed)
	start(t, plain, file)
	runs := []struct {
		name     string
		stored   *unstructured.Unstructured
		rendered rendering
	}{
		{"without a policy", start(t, enabled, file), render(t, "-n", enabled, file)},
		{"with a policy", start(t, governed, file), render(t, "-n", governed, "--policy", policyFile, "--namespace-labels", "e2e.test/policy=platform", file)},
	}
	control := podFacts(t, c.WaitForPods(t, plain, len(runs[0].rendered.pods)))
	for _, run := range runs {
		t.Run(run.name, func(t *testing.T) {
			compareStored(t, run.rendered.workload, run.stored)
			pods := c.WaitForPods(t, run.stored.GetNamespace(), len(run.rendered.pods))
			comparePods(t, run.rendered.pods, pods, control)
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
func start(t *testing.T, namespace, file string) *unstructured.Unstructured {
	t.Helper()
	stored := c.Create(t, namespace, read(t, file)).Must(t)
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
	must(t, list.UnmarshalJSON([]byte(c.CLI(append([]string{"render", "--pods", "-o", "json", gangBackend}, args...)...).Must(t))))
	r := rendering{workload: &list.Items[0]}
	for _, item := range list.Items[1:] {
		if item.GetKind() != "Pod" {
			r.created = append(r.created, item)
			continue
		}
		var pod corev1.Pod
		must(t, json.Unmarshal(jsondoc.Marshal(&item), &pod))
		coredefaults.SetObjectDefaults_Pod(&pod)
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

func comparePods(t *testing.T, renderedPods, realPods []corev1.Pod, control facts) {
	t.Helper()
	rendered, actual := podFacts(t, renderedPods), podFacts(t, realPods)
	setByMuster := actual.Difference(control)
	if setByMuster.Len() < len(realPods) {
		t.Fatalf("Muster has set only %v", sets.List(setByMuster))
	}
	wantNone(t, "rendered, but not on the real pods", rendered.Difference(actual))
	wantNone(t, "set by Muster, but not rendered", setByMuster.Difference(rendered))

	// A variable can refer only to those before it.
	realOrder := variables(realPods)
	for container, want := range variables(renderedPods) {
		got := slices.DeleteFunc(realOrder[container], func(name string) bool { return !slices.Contains(want, name) })
		if !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s has its variables in the order %v, but they are rendered as %v", container, got, want)
		}
	}
}

func variables(pods []corev1.Pod) map[string][]string {
	names := map[string][]string{}
	for _, pod := range pods {
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			key := podName(&pod) + "/" + container.Name
			for _, variable := range container.Env {
				names[key] = append(names[key], variable.Name)
			}
		}
	}
	return names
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
