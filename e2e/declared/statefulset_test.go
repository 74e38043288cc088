package declared

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

const (
	gang     = `muster.dev/gang: "true"`
	parallel = "podManagementPolicy: Parallel"
)

func statefulSet(annotations string, replicas int, fields string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ring, annotations: {%s}}
spec:
  replicas: %d
  serviceName: peers
  selector: {matchLabels: {app: ring}}
  template:
    metadata: {labels: {app: ring}}
    spec: {containers: [{name: main, image: "server:1"}]}
  %s`, annotations, replicas, fields)
}

func scale(ctx context.Context, set *unstructured.Unstructured, replicas int) error {
	return c.Client.SubResource("scale").Patch(ctx, set.DeepCopy(), client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas)))
}

func awaitMinimum(t *testing.T, pod *corev1.Pod, minimum int64) {
	t.Helper()
	cluster.WaitFor(t, fmt.Sprint("the gang's minimum is ", minimum), func(ctx context.Context) error {
		group := cluster.Coscheduling.NewPodGroup(pod.Namespace, cluster.Coscheduling.GroupOf(pod), 0)
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(group), group); err != nil {
			return err
		}
		if got := cluster.Coscheduling.Minimum(group); got != minimum {
			return fmt.Errorf("it is %d", got)
		}
		return nil
	})
}

func testStatefulSet(t *testing.T) {
	ns := c.Namespace(t)
	answer := c.Apply(t, ns, statefulSet(gang, 2, parallel))
	set := answer.Must(t)
	if len(answer.Warnings) > 0 {
		t.Errorf("got the warnings %q", answer.Warnings)
	}
	pods := c.WaitForReadyPods(t, ns, 2)
	var got []string
	for _, pod := range pods {
		main := &pod.Spec.Containers[0]
		got = append(got, strings.Join([]string{
			pod.Name, pod.Labels[api.LabelKind], pod.Labels[api.LabelRank], podspec.Literal(main, api.EnvLeaderAddress), podspec.Literal(main, "SITE"),
		}, " "))
	}
	slices.Sort(got)
	if diff := cmp.Diff([]string{"ring-0 StatefulSet 0 ring-0.peers east", "ring-1 StatefulSet 1 ring-0.peers east"}, got); diff != "" {
		t.Error(diff)
	}
	awaitMinimum(t, &pods[0], 2)
	explained(t, set, diagnosis.StateRunning)

	wantRefusal(t, scale(t.Context(), set, 5), "limit-pods")
	for _, replicas := range []int{1, 3} {
		scaled := c.Apply(t, ns, statefulSet(gang, replicas, parallel)).Must(t)
		before, _, _ := unstructured.NestedMap(set.Object, "spec", "template")
		after, _, _ := unstructured.NestedMap(scaled.Object, "spec", "template")
		if diff := cmp.Diff(before, after); diff != "" {
			t.Errorf("scaling to %d changes the template, and so replaces the pods: %s", replicas, diff)
		}
	}
	awaitMinimum(t, &c.WaitForReadyPods(t, ns, 3)[0], 3)
}

func testOrderedStatefulSet(t *testing.T) {
	ns := c.Namespace(t)
	answer := c.Create(t, ns, statefulSet(gang, 3, ""))
	if answer.Must(t); len(answer.Warnings) != 1 || !strings.HasSuffix(answer.Warnings[0], "[gang-skipped]") {
		t.Errorf("got the warnings %q", answer.Warnings)
	}
	c.WaitForReadyPods(t, ns, 3)

	// The claim is never bound, so the first pod holds the others back.
	const claims = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"
	mounting := strings.Replace(statefulSet("", 2, claims), `"server:1"`, `"server:1", volumeMounts: [{name: data, mountPath: /data}]`, 1)
	explained(t, c.Create(t, c.Namespace(t), mounting).Must(t), diagnosis.StatePending, "claim-unbound")
}

func testChildren(t *testing.T) {
	ns := c.Namespace(t)
	// Its six workers would be over the limit of a StatefulSet.
	c.Create(t, ns, `
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: serve}
spec: {leaderWorkerTemplate: {size: 7, workerTemplate: {spec: {containers: [{name: main, image: "server:1"}]}}}}`).Must(t)
	for _, pod := range c.WaitForReadyPods(t, ns, 7) {
		if pod.Labels[api.LabelKind] != "LeaderWorkerSet" || pod.Labels["site"] != "" {
			t.Errorf("%s has the labels %v", pod.Name, pod.Labels)
		}
	}
	listed := c.Kubectl("get", "statefulsets", "-n", ns, "-o", "yaml").Must(t)
	if result := c.CLI("check", "--kinds", kindsFolder, "-").WithInput(listed).Run(t); !strings.Contains(result.Stderr, "2 child StatefulSet.apps") {
		t.Error(result)
	}
	if rows := c.CLI("status", "--kinds", kindsFolder, "-n", ns).Must(t); strings.Contains(rows, "StatefulSet") || !strings.Contains(rows, "serve") {
		t.Error(rows)
	}

	forged := strings.ReplaceAll(statefulSet("", 5, ""), "app: ring", "leaderworkerset.sigs.k8s.io/name: serve")
	forged = strings.Replace(forged, "name: ring,", `name: ring, labels: {leaderworkerset.sigs.k8s.io/name: serve},
  ownerReferences: [{apiVersion: v1, kind: Pod, name: serve-0, uid: forged, controller: true}],`, 1)
	wantRefusal(t, c.Create(t, ns, forged).Err, "limit-pods")
}
