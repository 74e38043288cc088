package admission

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

func TestGoodExamplesGetLabelledPods(t *testing.T) {
	t.Parallel()
	forEach(t, kinds, testGoodExample)
}

func TestBrokenExamplesAreRefused(t *testing.T) {
	t.Parallel()
	forEach(t, kinds, testBrokenExample)
}

func TestGenerateName(t *testing.T) {
	t.Parallel()
	forEach(t, kinds, testGenerateName)
}

// The two MPIJob CRDs share a name, so this test has the cluster to itself. It is also the test of
// a CRD that is installed after Muster has started.
func TestMPIJobV1InstalledLater(t *testing.T) {
	c.Uninstall(t, cluster.MPIOperator)
	c.Install(t, cluster.MPIJobV1)
	t.Cleanup(func() {
		c.Uninstall(t, cluster.MPIJobV1)
		c.Install(t, cluster.MPIOperator)
	})
	t.Run("good", func(t *testing.T) { testGoodExample(t, mpiJobV1) })
	t.Run("broken", func(t *testing.T) { testBrokenExample(t, mpiJobV1) })
	t.Run("generateName", func(t *testing.T) { testGenerateName(t, mpiJobV1) })
	t.Run("owner", func(t *testing.T) { testOwnerReference(t, mpiJobV1) })
	t.Run("reapply", func(t *testing.T) { testReapply(t, mpiJobV1) })
	t.Run("corpus", func(t *testing.T) { testCorpus(t, isMPIJobV1) })
}

func TestEveryExampleIsTested(t *testing.T) {
	t.Parallel()
	tested := sets.New(mpiJobV1.goodFile(), mpiJobV1.brokenFile(), hangingExample)
	for _, k := range append(slices.Clip(kinds), kind{file: "trainjob.yaml"}, kind{file: "volcanojob.yaml"}, kind{file: "raycluster.yaml"}, kind{file: "rayjob.yaml"}, kind{file: "rayservice.yaml"}) { // e2e/cli runs those.
		tested.Insert(k.goodFile(), k.brokenFile())
	}
	for _, folder := range []string{"examples", "examples/broken"} {
		files, err := filepath.Glob(filepath.Join(checkout, folder, "*.yaml"))
		must(t, err)
		if untested := sets.New(files...).Difference(tested); untested.Len() > 0 {
			t.Errorf("no test runs %v", sets.List(untested))
		}
	}
}

func testGoodExample(t *testing.T, k kind) {
	ns := c.Namespace(t)
	dry := c.Create(t, ns, k.good(t), cluster.DryRun)
	wantNotStored(t, ns, dry.Must(t))

	created := c.Create(t, ns, k.good(t))
	if len(created.Warnings)+len(dry.Warnings) > 0 {
		t.Errorf("a good example got the warnings %q, and %q on a dry run", created.Warnings, dry.Warnings)
	}
	if diff := cmp.Diff(outcome(t, created.Must(t)), outcome(t, dry.Must(t))); diff != "" {
		t.Errorf("the dry run differs (-real +dry):\n%s", diff)
	}
	wantPods(t, ns, k, created.Must(t).GetName())
}

func testGenerateName(t *testing.T, k kind) {
	ns := c.Namespace(t)
	created := c.Create(t, ns, k.good(t, func(object *unstructured.Unstructured) {
		object.SetName("")
		object.SetGenerateName("run-")
	})).Must(t)
	wantPods(t, ns, k, created.GetName())
}

func testBrokenExample(t *testing.T, k kind) {
	ns, manifest := c.Namespace(t), read(t, k.brokenFile())
	if err := c.Create(t, c.PlainNamespace(t), manifest, cluster.DryRun).Err; err != nil {
		t.Fatalf("it is refused even without Muster: %v", err)
	}
	refusal := c.Create(t, ns, manifest).Err
	wantRefusal(t, refusal, k.fault)
	if dry := c.Create(t, ns, manifest, cluster.DryRun).Err; dry == nil || dry.Error() != refusal.Error() {
		t.Errorf("the dry run got %v, and the real request %v", dry, refusal)
	}
	wantNotStored(t, ns, cluster.Parse(t, manifest)[0])
}

// wantPods waits for the pods of a good example to run, and checks what Muster gave them.
func wantPods(t *testing.T, ns string, k kind, workload string) []corev1.Pod {
	t.Helper()
	fireCronJobs(t, ns)
	pods := c.WaitForReadyPods(t, ns, len(k.pods))
	var members []string
	groups := sets.New[string]()
	for _, pod := range pods {
		for key, want := range map[string]string{api.LabelManaged: "true", api.LabelKind: k.name, api.LabelWorkload: workload} {
			if got := pod.Labels[key]; got != want {
				t.Errorf("pod %s has %s=%q, want %q", pod.Name, key, got, want)
			}
		}
		if inGang := pod.Spec.SchedulerName == cluster.GangScheduler && pod.Labels["scheduling.x-k8s.io/pod-group"] != ""; inGang != k.gang {
			t.Errorf("pod %s is in a gang: %t, want %t", pod.Name, inGang, k.gang)
		}
		members = append(members, pod.Labels[api.LabelRole]+"/"+pod.Labels[api.LabelRank])
		groups.Insert(pod.Labels[api.LabelGroup])
	}
	slices.Sort(members)
	if diff := cmp.Diff(k.pods, members); diff != "" {
		t.Errorf("roles and ranks (-want +got):\n%s", diff)
	}
	if groups.Has("") || groups.Len() != k.groups {
		t.Errorf("the pods are in the groups %q, want %d", sets.List(groups), k.groups)
	}
	return pods
}

func wantNotStored(t *testing.T, ns string, object *unstructured.Unstructured) {
	t.Helper()
	if _, err := fetch(t.Context(), ns, object); !apierrors.IsNotFound(err) {
		t.Errorf("want %s not to be found, got: %v", object.GetName(), err)
	}
}

// outcome is an admitted object as YAML, less what the API server makes up anew for each request.
func outcome(t *testing.T, object *unstructured.Unstructured) string {
	t.Helper()
	uid, object := object.GetUID(), object.DeepCopy()
	for _, field := range []string{"creationTimestamp", "managedFields", "resourceVersion"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	return strings.ReplaceAll(toYAML(t, object), string(uid), "UID")
}
