package operations

import (
	"context"
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

func statefulSet(name, label string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: %[1]s}, spec: {replicas: 1, selector: {matchLabels: {%[2]s: serve}},
  template: {metadata: {labels: {%[2]s: serve}}, spec: {schedulerName: none, containers: [{name: main, image: server}]}}}}`, name, label)
}

func testStatefulSetsInAnOutage(t *testing.T, namespace string) {
	const childLabel = "leaderworkerset.sigs.k8s.io/name"
	upstreamRoles(t, tools.LWS, "sigs.k8s.io/lws", "config/rbac/role.yaml")
	// LeaderWorkerSet's role has the name of JobSet's, and replaces it.
	controller, editor := holderOf(t, namespace, "manager-role"), holderOf(t, namespace, "edit")
	cluster.WaitFor(t, "the controller creates its StatefulSet", func(context.Context) error {
		return c.Create(t, namespace, statefulSet("child", childLabel), cluster.Through(controller)).Err
	})
	child := c.Apply(t, namespace, statefulSet("child", childLabel)).Must(t)
	other := c.Create(t, namespace, statefulSet("database", "app"), cluster.Through(editor)).Must(t)
	scale := func(set *unstructured.Unstructured, replicas int) error {
		return editor.SubResource("scale").Patch(t.Context(), set.DeepCopy(), mergePatch(fmt.Sprintf(`{"spec":{"replicas":%d}}`, replicas)), client.DryRunAll)
	}

	for request, err := range map[string]error{
		"scaling another StatefulSet":  scale(other, 2),
		"editing another StatefulSet":  editor.Patch(t.Context(), other, mergePatch(`{"spec":{"replicas":0}}`)),
		"scaling a child down":         scale(child, 0),
		"cutting a child loose":        editor.Patch(t.Context(), child, mergePatch(`{"metadata":{"ownerReferences":null,"annotations":{"a":"b"}}}`)),
		"the controller's edit of one": controller.Patch(t.Context(), child.DeepCopy(), mergePatch(`{"spec":{"replicas":2}}`), client.DryRunAll),
	} {
		if err != nil {
			t.Errorf("%s must pass: %v", request, err)
		}
	}
	if err := scale(child, 2); !calledMuster(err) {
		t.Errorf("scaling a child up must go to Muster; got %v", err)
	}
}
