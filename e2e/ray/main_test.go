// Package ray holds Muster to KubeRay's real operator, beside Kueue and a gang scheduler.
package ray

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/sample"
)

var c = cluster.New(cluster.Options{
	Components:  []cluster.Component{cluster.Controllers, cluster.Scheduler},
	Nodes:       []cluster.Node{{}},
	MusterFlags: []string{"--gang-backend=scheduler-plugins"},
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

// Muster has started without Ray's CRDs, and is not restarted.
func TestRay(t *testing.T) {
	ns := c.Namespace(t)
	c.Create(t, ns, string(sample.Job.JSON())).Must(t)
	c.WaitForReadyPods(t, ns, 1)
	c.Install(t, cluster.KubeRay)
	c.Install(t, cluster.Kueue)
	for name, test := range map[string]func(*testing.T){
		"a job under a policy":    testJobUnderAPolicy,
		"a faulty job":            testFaultyJob,
		"a gang that lacks room":  testGangThatLacksRoom,
		"autoscaling":             testAutoscaling,
		"slices":                  testSlices,
		"a service":               testService,
		"the cleanup after Redis": testRedisCleanup,
		"a job that is a guest":   testGuest,
		"applying again":          testApplyingAgain,
		"explain":                 testExplain,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, ns string, m sample.Manifest) *unstructured.Unstructured {
	t.Helper()
	return c.Create(t, ns, string(m.JSON())).Must(t)
}

// govern applies a policy to one namespace, and waits until its label for pods shows that it is in force.
func govern(t *testing.T, ns, label, spec string) {
	t.Helper()
	c.Apply(t, "", fmt.Sprintf(`{apiVersion: muster.dev/v1alpha1, kind: WorkloadPolicy, metadata: {name: %[1]s},
  spec: {match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}}, pod: {labels: {policy: %[2]s}}, %[3]s}}`, ns, label, spec)).Must(t)
	cluster.WaitFor(t, "the policy is in force", func(context.Context) error {
		answer := c.Create(t, ns, string(sample.Job.With("metadata.name", "probe").With("metadata.labels[team]", "a").JSON()), cluster.DryRun)
		if answer.Err == nil && !strings.Contains(answer.Objects[0].GetAnnotations()[api.AnnotationPlan], `"policy":"`+label+`"`) {
			return errors.New("a dry run lacks its label")
		}
		return answer.Err
	})
}

func list(ctx context.Context, ns, apiVersion, kind string) ([]unstructured.Unstructured, error) {
	var objects unstructured.UnstructuredList
	objects.SetAPIVersion(apiVersion)
	objects.SetKind(kind + "List")
	err := c.Client.List(ctx, &objects, client.InNamespace(ns))
	return objects.Items, err
}

// waitForObjects waits until there are exactly so many of a kind.
func waitForObjects(t *testing.T, ns, apiVersion, kind string, count int) (objects []unstructured.Unstructured) {
	t.Helper()
	cluster.WaitFor(t, fmt.Sprintf("there are %d of %s", count, kind), func(ctx context.Context) (err error) {
		if objects, err = list(ctx, ns, apiVersion, kind); err == nil && len(objects) != count {
			return fmt.Errorf("there are %d", len(objects))
		}
		return err
	})
	return objects
}

// waitForGangs waits until the namespace's PodGroups have these minimums, in ascending order.
func waitForGangs(t *testing.T, ns string, want ...int64) {
	t.Helper()
	cluster.WaitFor(t, fmt.Sprint("the gangs have ", want), func(ctx context.Context) error {
		groups, err := list(ctx, ns, "scheduling.x-k8s.io/v1alpha1", "PodGroup")
		var got []int64
		for _, group := range groups {
			minimum, _, _ := unstructured.NestedInt64(group.Object, "spec", "minMember")
			got = append(got, minimum)
		}
		if slices.Sort(got); err == nil && !slices.Equal(got, want) {
			return fmt.Errorf("they have %v", got)
		}
		return err
	})
}

func waitForField(t *testing.T, object *unstructured.Unstructured, want string, path ...string) {
	t.Helper()
	cluster.WaitFor(t, strings.Join(path, ".")+" is "+want, func(ctx context.Context) error {
		err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
		if got, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...); err == nil && fmt.Sprint(got) != want {
			return fmt.Errorf("it is %v", got)
		}
		return err
	})
}

func roles(pods []corev1.Pod) string {
	var names []string
	for _, pod := range pods {
		names = append(names, pod.Labels[api.LabelRole])
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// slot is a resource that only the nodes of one test have.
func slot(ns string) corev1.ResourceName { return corev1.ResourceName("e2e.test/" + ns) }

func onSlots(m sample.Manifest, ns string) sample.Manifest {
	return m.With("$main.resources.limits["+string(slot(ns))+"]", "1")
}

func addSlots(t *testing.T, ns, count string) {
	t.Helper()
	c.AddNode(t, cluster.Node{Capacity: map[corev1.ResourceName]string{slot(ns): count}})
}
