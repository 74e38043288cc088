package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func isVolcanoJob(object *unstructured.Unstructured) bool {
	return object.GetAPIVersion() == "batch.volcano.sh/v1alpha1"
}

// Volcano arrives while Muster runs, and under another back end than its own.
func TestVolcanoJob(t *testing.T) {
	cluster.FullOnly(t)
	c.Install(t, *cluster.Volcano.Component)
	t.Run("render", func(t *testing.T) { testRender(t, examples+"/volcanojob.yaml") })
	t.Run("prediction", func(t *testing.T) { testPrediction(t, "testdata/shapes-volcanojob.yaml") })
	t.Run("verdicts", func(t *testing.T) { testVerdicts(t, isVolcanoJob) })
	t.Run("what Kubernetes has relaxed", testRelaxedFields)
	t.Run("beside a batch Job of its name", testNamesakes)
	t.Run("a gang that counts a late task", testLateTask)
	t.Run("a queue without room", testFullQueue)
}

const (
	twoPods = `template: {spec: {restartPolicy: Never, containers: [{name: main, image: "trainer:1", resources: {limits: {cpu: 10m}}}]}}`
	// twins are two workloads that need a Service of Muster's, and differ in nothing but their group.
	twins = `
apiVersion: batch/v1
kind: Job
metadata: {name: twin, annotations: {muster.dev/framework: torch}}
spec: {parallelism: 2, completions: 2, ` + twoPods + `}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: twin, annotations: {muster.dev/framework: torch, muster.dev/start: leader-ready, muster.dev/restart: group}}
spec: {tasks: [{replicas: 2, ` + twoPods + `}]}`
)

func explained(t *testing.T, namespace, target, want string) {
	t.Helper()
	cluster.WaitFor(t, target+" is explained as "+want, func(context.Context) error {
		var r diagnosis.Report
		must(t, json.Unmarshal([]byte(c.CLI("explain", "-n", namespace, "-o", "json", target).Must(t)), &r))
		got := r.APIVersion + " " + string(r.State)
		if len(r.Causes) > 0 {
			got += " " + r.Causes[0].ID
		}
		if got != want {
			return fmt.Errorf("it is %s: %+v", got, r.Causes)
		}
		return nil
	})
}

// Volcano's webhook validates templates with none of Kubernetes' later relaxations.
func testRelaxedFields(t *testing.T) {
	ns := c.PlainNamespace(t)
	for path, value := range map[string]string{
		"$main.env":           "[{name: 1 a}]",
		"$main.envFrom":       "[{prefix: 1 a, secretRef: {name: a}}]",
		"$main.lifecycle":     "{preStop: {sleep: {seconds: 0}}}",
		"$main.restartPolicy": "Never",
		"$pod.dnsConfig":      "{searches: [_a.example.com]}",
		"$pod.initContainers": "[{name: a, image: a, restartPolicy: Always, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]",
	} {
		for _, m := range []sample.Manifest{sample.Job, sample.VolcanoJob} {
			manifest := string(m.With(path, value).JSON())
			refusal := c.Create(t, ns, manifest, cluster.DryRun).Err
			checked, _ := check(t, manifest, "-")
			if strict := m.Kind == sample.VolcanoJob.Kind; (refusal != nil) != strict || (checked.Summary.Errors > 0) != strict {
				t.Errorf("%s with %s: the cluster says %v, and check %+v", m, path, refusal, checked.Results)
			}
		}
	}
}

func testNamesakes(t *testing.T) {
	ns := c.Namespace(t)
	must(t, c.Create(t, ns, twins).Err)
	subdomains := map[string]string{}
	for _, pod := range c.WaitForReadyPods(t, ns, 4) {
		subdomains[pod.Labels[api.LabelKind]] = pod.Spec.Subdomain
	}
	if batch, volcano := subdomains["Job"], subdomains["Job.batch.volcano.sh"]; batch == "" || volcano == "" || batch == volcano {
		t.Fatalf("want a Service for each kind, got %v", subdomains)
	}
	for _, service := range subdomains {
		c.Kubectl("wait", "-n", ns, "--for=create", "--timeout=2m", "service/"+service).Must(t)
	}
	explained(t, ns, "job/twin", "batch/v1 running")
	explained(t, ns, "vcjob/twin", "batch.volcano.sh/v1alpha1 running")
	if text := c.CLI("explain", "-n", ns, "Job.batch.volcano.sh/twin").Must(t); !strings.HasPrefix(text, "Job.batch.volcano.sh/twin is running: 2 of 2") {
		t.Error(text)
	}
	c.Kubectl("label", "-n", ns, "vcjob/twin", "team=research").Must(t) // Volcano would refuse a change to a template.
}

func testLateTask(t *testing.T) {
	const job = `
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: staged}
spec:
  minAvailable: %d
  tasks:
    - {name: driver, replicas: 1, dependsOn: {name: [worker]}, ` + twoPods + `}
    - {name: worker, replicas: 2, ` + twoPods + `}`
	stuck, mended := c.Namespace(t), c.Namespace(t)
	answer := c.Create(t, stuck, fmt.Sprintf(job, 3))
	if answer.Must(t); !strings.Contains(strings.Join(answer.Warnings, "\n"), "set this to 2 [gang-counts-late-pods]") {
		t.Errorf("got the warnings %q", answer.Warnings)
	}
	answer = c.Create(t, mended, fmt.Sprintf(job, 2))
	if answer.Must(t); len(answer.Warnings) > 0 {
		t.Errorf("got the warnings %q", answer.Warnings)
	}
	c.WaitForReadyPods(t, mended, 3)
	explained(t, stuck, "vcjob/staged", "batch.volcano.sh/v1alpha1 pending gang-short")
}

func testFullQueue(t *testing.T) {
	ns := c.Namespace(t)
	c.Create(t, ns, `
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: huge}
spec: {tasks: [{replicas: 2, template: {spec: {containers: [{name: main, image: "trainer:1", resources: {limits: {nvidia.com/gpu: 100000}}}]}}}]}`).Must(t)
	explained(t, ns, "vcjob/huge", "batch.volcano.sh/v1alpha1 queued queue-waiting")
}
