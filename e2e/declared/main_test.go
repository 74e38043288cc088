// Package declared runs the kinds of examples/kinds: StatefulSet with its real controller, and SparkApplication with its real CRD.
package declared

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

var kindsFolder, _ = filepath.Abs("../../examples/kinds")

var c = cluster.New(cluster.Options{
	Components:  []cluster.Component{cluster.Controllers, cluster.Scheduler, cluster.LWS},
	Nodes:       []cluster.Node{{Name: "node-0"}},
	MusterFlags: []string{"--gang-backend=scheduler-plugins", "--kinds=" + kindsFolder},
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

const policy = `
apiVersion: muster.dev/v1alpha1
kind: WorkloadPolicy
metadata: {name: declared}
spec:
  match: {kinds: [StatefulSet, SparkApplication]}
  pod: {tolerations: [{key: batch, operator: Exists}], labels: {site: east}}
  container: {env: [{name: SITE, value: east}]}
  limits: {maxPods: 4, maxResources: {nvidia.com/gpu: 2}}`

func TestDeclaredKinds(t *testing.T) {
	declare(t)
	for name, test := range map[string]func(*testing.T){
		"a StatefulSet gets defaults, ranks and a gang":   testStatefulSet,
		"a StatefulSet that starts one by one still does": testOrderedStatefulSet,
		"a LeaderWorkerSet's StatefulSets are children":   testChildren,
		"Spark's CRD arrives later":                       testSpark,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// declare applies the webhook rules and the rights that the chart derives from the kinds.
func declare(t *testing.T) {
	t.Helper()
	described, err := cluster.ReadManifests(kindsFolder)
	must(t, err)
	var specs []string
	for _, kind := range described {
		specs = append(specs, string(jsondoc.Marshal(kind.Object["spec"])))
	}
	must(t, c.Apply(t, "", c.Helm("template", "muster", "../../deploy/chart", "--namespace=muster-system", "--set-json=extraKinds=["+strings.Join(specs, ",")+"]",
		"--show-only=templates/webhooks.yaml", "--show-only=templates/rbac-workloads.yaml").Must(t)).Err)
	c.Apply(t, "", policy).Must(t)
	ns := c.Namespace(t)
	cluster.WaitFor(t, "StatefulSets are planned and judged under the policy", func(context.Context) error {
		planned := c.Create(t, ns, statefulSet("", 1, ""), cluster.DryRun).Must(t)
		if !strings.Contains(planned.GetAnnotations()[api.AnnotationPlan], "SITE") || c.Create(t, ns, statefulSet("", 5, ""), cluster.DryRun).Err == nil {
			return errors.New("a dry run is not")
		}
		return nil
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, err error, rule string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "["+rule+"]") {
		t.Errorf("want a refusal by %s, got %v", rule, err)
	}
}

// explained waits for a state, and the first cause if one is given.
func explained(t *testing.T, object *unstructured.Unstructured, state diagnosis.State, cause ...string) {
	t.Helper()
	cluster.WaitFor(t, fmt.Sprint(object.GetName(), " is explained as ", state, cause), func(context.Context) error {
		var r diagnosis.Report
		out := c.CLI("explain", "--kinds", kindsFolder, "-n", object.GetNamespace(), "-o", "json", object.GetKind()+"/"+object.GetName()).Must(t)
		must(t, json.Unmarshal([]byte(out), &r))
		if r.State != state || !slices.EqualFunc(cause, r.Causes[:min(len(r.Causes), 1)], func(id string, c diagnosis.Cause) bool { return id == c.ID }) {
			return fmt.Errorf("it is %s: %+v", r.State, r.Causes)
		}
		return nil
	})
}
