package admission

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

// Each way of creating a workload is followed by every way of sending it again. The last apply
// meets an object without a last-applied annotation, as it would after "kubectl create".
var (
	creations = map[string]string{"client": "apply", "server": "apply --server-side"}
	resends   = []string{
		"diff", "diff --server-side",
		"apply",
		"apply --server-side", "diff --server-side",
		"replace",
		"apply", "diff",
	}
)

func TestReapply(t *testing.T) {
	t.Parallel()
	testReapply(t, kinds...)
}

// testReapply runs the same commands in three namespaces: one without Muster, one with it, and one
// that is enabled after its workloads were made. The first says what may be asked of the others.
func testReapply(t *testing.T, kinds ...kind) {
	control, enabled, adopted := deploy(t, c.PlainNamespace(t), kinds), deploy(t, c.Namespace(t), kinds), deploy(t, c.PlainNamespace(t), kinds)
	for _, d := range []*deployment{control, enabled, adopted} {
		d.pods = uids(c.WaitForReadyPods(t, d.namespace, d.podCount))
	}
	c.Enable(t, adopted.namespace)

	for _, command := range resends {
		without := control.resend(t, command)
		// A control that fails would excuse anything. Only a Job cannot be replaced: its selector is generated.
		for name := range without.failed {
			if command != "replace" || !strings.HasPrefix(name, "simulate-") {
				t.Fatalf("kubectl %s fails on %s even without Muster: %s", command, name, without.result)
			}
		}
		wantNoWorse(t, "kubectl "+command+" with Muster", without, enabled.resend(t, command))
		wantNoWorse(t, "kubectl "+command+" on workloads older than Muster", without, adopted.resend(t, command))
	}
	enabled.wantSamePods(t)
	adopted.wantSamePods(t)
	for _, object := range adopted.stored(t) {
		if stored := toYAML(t, object); strings.Contains(stored, api.LabelManaged) || strings.Contains(stored, api.AnnotationPlan) {
			t.Errorf("a workload that is older than Muster was changed by it:\n%s", stored)
		}
	}
}

// deployment is the good examples of some kinds in one namespace, once for each way of creating
// them. kubectl gets them all in one run, and goes on past those that fail.
type deployment struct {
	namespace, manifest string
	podCount            int
	pods                sets.Set[types.UID]
}

func deploy(t *testing.T, namespace string, kinds []kind) *deployment {
	t.Helper()
	d := &deployment{namespace: namespace}
	for suffix, command := range creations {
		var manifest strings.Builder
		for _, k := range kinds {
			renamed := func(object *unstructured.Unstructured) { object.SetName(object.GetName() + "-" + suffix) }
			manifest.WriteString("---\n" + k.good(t, renamed, annotated(api.AnnotationGang, "true")))
			d.podCount += len(k.pods)
		}
		kubectl(namespace, command, manifest.String()).Must(t)
		d.manifest += manifest.String()
	}
	fireCronJobs(t, namespace)
	return d
}

func (d *deployment) stored(t *testing.T) map[string]*unstructured.Unstructured {
	t.Helper()
	objects := map[string]*unstructured.Unstructured{}
	for _, named := range cluster.Parse(t, d.manifest) {
		object, err := fetch(t.Context(), d.namespace, named)
		must(t, err)
		objects[object.GetName()] = object
	}
	return objects
}

// effect is what a command did.
type effect struct {
	result cluster.Result
	// failed and differs hold names of workloads.
	failed, differs sets.Set[string]
	// changed holds a workload's name and the path of a field in it.
	changed sets.Set[string]
}

func (d *deployment) resend(t *testing.T, command string) effect {
	t.Helper()
	before := d.stored(t)
	result := resent(t, kubectl(d.namespace, command, d.manifest))
	e := effect{result: result, failed: sets.New[string](), differs: sets.New[string](), changed: sets.New[string]()}
	for name, after := range d.stored(t) {
		succeeded := strings.Contains(result.Stdout, "/"+name+" ")
		if strings.HasPrefix(command, "diff") {
			succeeded = result.ExitCode <= 1
			if strings.Contains(result.Stdout, d.namespace+"."+name) {
				e.differs.Insert(name)
			}
		}
		if !succeeded {
			e.failed.Insert(name)
		}
		for field := range essentials(before[name]).SymmetricDifference(essentials(after)) {
			e.changed.Insert(name + field.path)
		}
	}
	return e
}

type leaf struct{ path, value string }

// essentials returns every value of the spec, and what Muster keeps in the metadata.
func essentials(object *unstructured.Unstructured) sets.Set[leaf] {
	leaves := sets.New(
		leaf{".metadata.generation", fmt.Sprint(object.GetGeneration())},
		leaf{".metadata.labels", object.GetLabels()[api.LabelManaged]},
		leaf{".metadata.annotations", object.GetAnnotations()[api.AnnotationPlan]},
	)
	addLeaves(leaves, ".spec", object.Object["spec"])
	return leaves
}

func addLeaves(leaves sets.Set[leaf], path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			addLeaves(leaves, path+"."+key, child)
		}
	case []any:
		for i, child := range value {
			addLeaves(leaves, fmt.Sprintf("%s[%d]", path, i), child)
		}
	default:
		leaves.Insert(leaf{path, fmt.Sprint(value)})
	}
}

func wantNoWorse(t *testing.T, what string, control, got effect) {
	t.Helper()
	if failed := got.failed.Difference(control.failed); failed.Len() > 0 {
		t.Errorf("%s fails on %v: %s", what, sets.List(failed), got.result.Stderr)
	}
	if differs := got.differs.Difference(control.differs); differs.Len() > 0 {
		t.Errorf("%s shows a difference in %v: %s", what, sets.List(differs), got.result)
	}
	if changed := got.changed.Difference(control.changed); changed.Len() > 0 {
		t.Errorf("%s changed %v", what, sets.List(changed))
	}
}

func (d *deployment) wantSamePods(t *testing.T) {
	t.Helper()
	pods, err := c.Pods(t.Context(), d.namespace)
	must(t, err)
	if now := uids(pods); !now.Equal(d.pods) {
		t.Errorf("in %s, %d pods are gone and %d are new", d.namespace, d.pods.Difference(now).Len(), now.Difference(d.pods).Len())
	}
}

func uids(pods []corev1.Pod) sets.Set[types.UID] {
	all := sets.New[types.UID]()
	for _, pod := range pods {
		all.Insert(pod.UID)
	}
	return all
}

func TestScalingALeaderWorkerSetRollsNoGroup(t *testing.T) {
	t.Parallel()
	const groupSize, revisionLabel = 3, "leaderworkerset.sigs.k8s.io/template-revision-hash"
	ns := c.Namespace(t)
	withGroups := func(groups int) string {
		return strings.Replace(leaderWorkerSet.good(t), "replicas: 2", fmt.Sprint("replicas: ", groups), 1)
	}
	send(t, ns, "apply", withGroups(1))
	first := c.WaitForReadyPods(t, ns, groupSize)
	wantNoRoll := func(groups int) {
		t.Helper()
		pods := c.WaitForReadyPods(t, ns, groups*groupSize)
		if !uids(pods).IsSuperset(uids(first)) {
			t.Fatalf("scaling to %d replaced pods of the first group", groups)
		}
		// A roll starts with the newest group, so it shows there first.
		if slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Labels[revisionLabel] != first[0].Labels[revisionLabel] }) {
			t.Fatalf("scaling to %d made a new revision", groups)
		}
	}

	c.Kubectl("scale", "-n", ns, "leaderworkerset/serve", "--replicas=2").Must(t)
	wantNoRoll(2)
	for i, command := range []string{"apply", "apply --server-side --force-conflicts", "replace"} {
		send(t, ns, command, withGroups(3+i))
		wantNoRoll(3 + i)
	}
	send(t, ns, "apply", withGroups(1))
	wantNoRoll(1)
}
