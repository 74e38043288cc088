// Package cli holds the command line to the real thing: its verdicts to the webhook's, and the pods that
// it renders to those that the real controllers create.
package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/cli/report"
)

const (
	examples    = "../../examples"
	cases       = "../../internal/cli/testdata/cases"
	gangBackend = "--gang-backend=scheduler-plugins"
)

var c = cluster.New(cluster.Options{
	Components: cluster.Standard(),
	Nodes: []cluster.Node{{
		Labels:   map[string]string{"pool": "batch"},
		Capacity: map[corev1.ResourceName]string{"nvidia.com/gpu": "10000"},
	}},
	MusterFlags: []string{gangBackend},
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

// The two MPIJob CRDs share a name, so this test has the cluster to itself.
func TestMPIJobV1(t *testing.T) {
	c.Uninstall(t, cluster.MPIOperator)
	c.Install(t, cluster.MPIJobV1)
	t.Cleanup(func() {
		c.Uninstall(t, cluster.MPIJobV1)
		c.Install(t, cluster.MPIOperator)
	})
	t.Run("render", func(t *testing.T) { testRender(t, examples+"/mpijob-v1.yaml") })
	t.Run("prediction", func(t *testing.T) { testPrediction(t, "testdata/shapes-mpijob-v1.yaml") })
	t.Run("verdicts", func(t *testing.T) { testVerdicts(t, isMPIJobV1) })
}

// isStandard says whether the cluster starts with the controller of an object.
func isStandard(object *unstructured.Unstructured) bool {
	return !isMPIJobV1(object) && !isRay(object) && !isVolcanoJob(object)
}

func isMPIJobV1(object *unstructured.Unstructured) bool {
	return object.GetKind() == "MPIJob" && object.GetAPIVersion() == "kubeflow.org/v1"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func glob(t testing.TB, patterns ...string) (files []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		if len(matches) == 0 {
			t.Fatal("there are no files at", pattern)
		}
		files = append(files, matches...)
	}
	return files
}

// check runs "muster check", and fails the test unless it gives a report.
func check(t testing.TB, stdin string, args ...string) (r report.Report, exitCode int) {
	t.Helper()
	result := c.CLI(append([]string{"check", "-o", "json"}, args...)...).WithInput(stdin).Run(t)
	if err := json.NewDecoder(strings.NewReader(result.Stdout)).Decode(&r); err != nil {
		t.Fatalf("%v: %s", err, result)
	}
	return r, result.ExitCode
}

// rules returns the ids of a result's findings of one severity.
func rules(result report.Result, severity report.Severity) sets.Set[string] {
	ids := sets.New[string]()
	for _, finding := range result.Findings {
		if finding.Severity == severity {
			ids.Insert(finding.Rule)
		}
	}
	return ids
}

// label gives a namespace the label by which a policy of these tests selects it.
func label(t testing.TB, namespace, policy string) {
	t.Helper()
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"e2e.test/policy":"`+policy+`"}}}`))
	must(t, c.Client.Patch(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, patch))
}
