package gang_test

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

const rackLabel = "example.com/rack"

// site is one test's namespace and nodes. The nodes have slots of a resource that no other test asks for.
type site struct {
	*cluster.Cluster
	t         testing.TB
	namespace string
}

// roomySite has room for all that a test submits.
func roomySite(t testing.TB, c *cluster.Cluster) *site {
	s := &site{c, t, c.Namespace(t)}
	s.addNodes(1, 100)
	return s
}

func (s *site) slot() corev1.ResourceName {
	return corev1.ResourceName("example.com/" + s.namespace)
}

// addNodes adds nodes that are each a rack of their own.
func (s *site) addNodes(count, slots int) {
	for range count {
		rack := fmt.Sprint("rack-", time.Now().UnixNano())
		s.AddNode(s.t, cluster.Node{
			Labels:   map[string]string{rackLabel: rack},
			Capacity: map[corev1.ResourceName]string{s.slot(): fmt.Sprint(slots)},
		})
	}
}

var kindLine = regexp.MustCompile(`(?m)^kind: (\w+)`)

func (s *site) fill(name, manifest string) string {
	container := cmp.Or(containerNames[kindLine.FindStringSubmatch(manifest)[1]], "main")
	template := func(restartPolicy string) string {
		return fmt.Sprintf("{metadata: {labels: {app: %s}}, spec: {restartPolicy: %s, containers: [{name: %s, image: example.com/train:1, resources: {limits: {%s: 1}}}]}}",
			name, restartPolicy, container, s.slot())
	}
	return strings.NewReplacer("$NAME", name, "$POD", template("Never"), "$SERVER", template("Always")).Replace(manifest)
}

// submit creates a workload. For a CronJob it starts a run, and returns that.
func (s *site) submit(name, manifest string) *unstructured.Unstructured {
	s.t.Helper()
	object := s.Create(s.t, s.namespace, s.fill(name, manifest)).Must(s.t)
	if object.GetKind() == "CronJob" {
		return s.startRun(object)
	}
	return object
}

// startRun has the CronJob controller find that it has missed a run, and returns the Job that it makes.
func (s *site) startRun(cronJob *unstructured.Unstructured) *unstructured.Unstructured {
	s.t.Helper()
	must(s.t, s.RunNow(s.t.Context(), s.namespace, cronJob.GetName()))
	return s.waitForRun(cronJob)
}

// waitForRun returns the Job that a CronJob starts beside the active ones. It keeps touching those, since
// their events wake the controller, and a new schedule does not.
func (s *site) waitForRun(cronJob *unstructured.Unstructured, active ...*unstructured.Unstructured) *unstructured.Unstructured {
	s.t.Helper()
	var stored batchv1.CronJob
	runs := len(active)
	s.waitFor("the CronJob has started a run", func(ctx context.Context) error {
		for _, run := range active {
			must(s.t, s.Touch(ctx, run))
		}
		err := s.Client.Get(ctx, client.ObjectKeyFromObject(cronJob), &stored)
		return cmp.Or(err, expect("runs", len(stored.Status.Active), runs+1))
	})
	run := &unstructured.Unstructured{}
	run.SetGroupVersionKind(batchv1.SchemeGroupVersion.WithKind("Job"))
	must(s.t, s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: stored.Status.Active[runs].Name}, run))
	return run
}

func (s *site) patch(object client.Object, format string, args ...any) {
	s.t.Helper()
	must(s.t, s.Client.Patch(context.WithoutCancel(s.t.Context()), object, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))))
}

func (s *site) delete(object client.Object) {
	s.t.Helper()
	must(s.t, client.IgnoreNotFound(s.Client.Delete(s.t.Context(), object, client.PropagationPolicy(metav1.DeletePropagationBackground))))
}

// remove deletes what submit returned, along with the CronJob of a run.
func (s *site) remove(workload *unstructured.Unstructured) {
	s.t.Helper()
	if owner := metav1.GetControllerOf(workload); owner != nil {
		s.delete(&batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: owner.Name}})
	}
	s.delete(workload)
}

// usePolicy gives the namespace a policy with these settings, and waits until Muster applies it.
func (s *site) usePolicy(settings string, podSettings ...string) {
	s.t.Helper()
	policy := s.Create(s.t, "", fmt.Sprintf(`
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: %[1]s}
spec: {match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}}, pod: {labels: {policy: applied}, %[3]s}, %[2]s}`,
		s.namespace, settings, strings.Join(podSettings, ", "))).Must(s.t)
	s.t.Cleanup(func() { must(s.t, s.Client.Delete(context.Background(), policy)) })
	s.waitFor("the policy applies", func(context.Context) error {
		answer := s.Create(s.t, s.namespace, s.fill("probe", job(2, 2)), cluster.DryRun)
		if answer.Err != nil {
			return answer.Err
		}
		label, _, _ := unstructured.NestedString(answer.Objects[0].Object, "spec", "template", "metadata", "labels", "policy")
		return expect("the policy's label", label, "applied")
	})
}

func (s *site) waitFor(what string, check func(context.Context) error) {
	s.t.Helper()
	cluster.WaitFor(s.t, what, check)
}

func expect[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: %v, not %v", what, got, want)
	}
	return nil
}
