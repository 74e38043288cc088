package operations

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/e2e/cluster"
)

// exercise has Muster admit, refuse and reconcile Jobs whose containers have this variable.
func exercise(t *testing.T, env corev1.EnvVar) {
	t.Helper()
	namespace := servedNamespace(t)
	good := newJob(namespace)
	good.Spec.Template.Spec.Containers[0].Env = []corev1.EnvVar{env}
	tooFewPods, badVariable := good.DeepCopy(), good.DeepCopy()
	tooFewPods.Annotations["muster.dev/min-available"] = "9"
	badVariable.Spec.Template.Spec.Containers[0].Env[0].ValueFrom = &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"}}
	if c.Client.Create(t.Context(), tooFewPods) == nil || c.Client.Create(t.Context(), badVariable) == nil {
		t.Fatal("a broken Job was admitted")
	}
	check(t, admit(t.Context(), good))
	awaitGangs(t, namespace)
	check(t, c.Client.Patch(t.Context(), good, mergePatch(`{"spec":{"suspend":true}}`)))

	forged := podOf(good)
	forged.Annotations["muster.dev/plan"] = "{"
	_ = c.Client.Create(t.Context(), forged, client.DryRunAll) // Only what it logs matters here.
}

func TestLogsAreJSONAndHoldNoVariableValues(t *testing.T) {
	const value = "hunter2-do-not-log"
	install(t) // At the debug level.
	exercise(t, corev1.EnvVar{Name: "TOKEN", Value: value})
	for _, r := range node.ready() {
		for line := range strings.Lines(r.Log()) {
			if strings.Contains(line, value) || !json.Valid([]byte(line)) {
				t.Errorf("%s logged: %s", r.pod.Name, line)
			}
		}
	}
}

// series maps the name of each time series to its labels.
type series map[string]sets.Set[string]

func (s series) add(exposition string) {
	parser := expfmt.NewTextParser(model.LegacyValidation)
	for name, family := range must(parser.TextToMetricFamilies(strings.NewReader(exposition))) {
		labels := sets.New("service", "pod") // A ServiceMonitor adds these.
		for _, pair := range family.GetMetric()[0].GetLabel() {
			labels.Insert(pair.GetName())
		}
		s[name] = labels
		if family.GetMetric()[0].GetHistogram() != nil {
			s[name+"_bucket"] = labels.Clone().Insert("le")
		}
	}
}

func musterSeries(ctx context.Context) series {
	found := series{}
	for _, r := range node.ready() {
		found.add(must(get(ctx, r.metrics, "/metrics")))
	}
	return found
}

var (
	// In these queries a metric is the only name that has an underscore, and no "(" or "=" after it.
	metricInQuery = regexp.MustCompile(`[( ]([a-z]+_[a-z_]+)[ )[{]`)
	labelInQuery  = regexp.MustCompile(`by \(([a-z_, ]+)\)|([a-z_]+)=|{{(\w+)}}`)
)

// covers is a check that a query, with its legend, uses only a metric and labels that exist.
func (s series) covers(query string) error {
	metric := metricInQuery.FindStringSubmatch(" " + query + " ")
	if metric == nil || s[metric[1]] == nil {
		return fmt.Errorf("%s: no such metric", query)
	}
	for _, match := range labelInQuery.FindAllStringSubmatch(query, -1) {
		if labels := strings.Split(strings.Join(match[1:], ""), ", "); !s[metric[1]].HasAll(labels...) {
			return fmt.Errorf("%s: %s lacks one of %v", query, metric[1], labels)
		}
	}
	return nil
}

func shippedQueries(t *testing.T) (queries []string) {
	t.Helper()
	type query struct{ Expr, LegendFormat string }
	var shipped struct {
		Panels []struct{ Targets []query }
		Groups []struct{ Rules []query }
	}
	check(t, yaml.Unmarshal(must(os.ReadFile(chart+"/files/dashboard.json")), &shipped))
	check(t, yaml.Unmarshal(must(os.ReadFile(chart+"/files/alerts.yaml")), &shipped))
	all := shipped.Groups[0].Rules
	for _, panel := range shipped.Panels {
		all = append(all, panel.Targets...)
	}
	for _, q := range all {
		queries = append(queries, q.Expr+" "+q.LegendFormat)
	}
	return queries
}

// strandAccelerators makes a Job that is stuck with one of its two devices, since the gauge of those has no series otherwise.
func strandAccelerators(t *testing.T) {
	t.Helper()
	namespace := servedNamespace(t)
	c.AddNode(t, cluster.Node{
		Taints: []corev1.Taint{{Key: "own", Effect: corev1.TaintEffectNoSchedule}}, Capacity: map[corev1.ResourceName]string{"example.com/device": "1"},
	})
	policy := c.Create(t, "", `{apiVersion: muster.dev/v1alpha1, kind: WorkloadPolicy, metadata: {name: impatient}, spec: {stuck: {after: 1s}}}`).Must(t)
	t.Cleanup(func() { check(t, c.Client.Delete(context.Background(), policy)) })
	c.Create(t, namespace, `{apiVersion: batch/v1, kind: Job, metadata: {name: stranded}, spec: {parallelism: 2, template: {spec: {restartPolicy: Never,
  tolerations: [{key: own, operator: Exists}], containers: [{name: main, image: train, resources: {limits: {example.com/device: 1}}}]}}}}`).Must(t)
}

func TestDashboardAlertsAndDocsNameRealMetrics(t *testing.T) {
	install(t)
	exercise(t, corev1.EnvVar{Name: "A", Value: "b"})
	strandAccelerators(t)
	queries := shippedQueries(t)
	apiServer := string(must(c.Clientset.Discovery().RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context())))

	var found series
	cluster.WaitFor(t, "every query has its metric", func(ctx context.Context) (err error) {
		found = musterSeries(ctx)
		found.add(apiServer)
		for _, query := range queries {
			err = errors.Join(err, found.covers(query))
		}
		return err
	})
	page := string(must(os.ReadFile("../../docs/metrics.md")))
	for name := range found {
		if strings.HasPrefix(name, "muster_") && !strings.Contains(page, "`"+strings.TrimSuffix(name, "_bucket")+"`") {
			t.Errorf("docs/metrics.md does not describe %s", name)
		}
	}
}
