package cluster_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload/kinds"
)

func withRuntimeClass(c fakecluster.Cluster, fields string) fakecluster.Cluster {
	c.Runtimes = []*nodev1.RuntimeClass{build.FromFlow[nodev1.RuntimeClass]("metadata: {name: sandbox}, " + fields)}
	return c
}

// podAsking returns a pod template. Its one container has the limits, and more is added to its spec.
func podAsking(limits string, more ...string) string {
	return "{metadata: {labels: {app: train}}, spec: {" + strings.Join(append(more,
		"restartPolicy: Never, containers: [{name: main, image: train, resources: {limits: {"+limits+"}}}]"), ", ") + "}}"
}

func flowObject(apiVersion, kind, metadata, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, spec: {%s}, metadata: {name: train, namespace: team, %s}}", apiVersion, kind, spec, metadata)
}

func indexedSpec(pods int, template string) string {
	return fmt.Sprintf("completionMode: Indexed, parallelism: %d, completions: %[1]d, template: %s", pods, template)
}

func jobRunning(pods int, template, metadata string) string {
	return flowObject("batch/v1", "Job", metadata, indexedSpec(pods, template))
}

func onePod(limits string, more ...string) string {
	return jobRunning(1, podAsking(limits, more...), "")
}

func replicatedRunning(name string, replicas, pods int, template, more string) string {
	return fmt.Sprintf("{name: %s, replicas: %d, template: {spec: {%s}}, %s}", name, replicas, indexedSpec(pods, template), more)
}

func jobSetRunning(metadata string, jobs ...string) string {
	return flowObject("jobset.x-k8s.io/v1alpha2", "JobSet", metadata, "replicatedJobs: ["+strings.Join(jobs, ", ")+"]")
}

func lwsRunning(replicas, size int, template, metadata, more string) string {
	return flowObject("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", metadata,
		fmt.Sprintf("replicas: %d, leaderWorkerTemplate: {size: %d, workerTemplate: %s, %s}", replicas, size, template, more))
}

func torchRunning(master string, workers int, worker, more string) string {
	return flowObject("kubeflow.org/v1", "PyTorchJob", "",
		fmt.Sprintf("pytorchReplicaSpecs: {Master: {replicas: 1, template: %s}, Worker: {replicas: %d, template: %s}}, %s", master, workers, worker, more))
}

const (
	wholeHost  = "nvidia.com/gpu: 8"
	asGang     = `annotations: {muster.dev/gang: "true"}`
	inKueue    = "labels: {kueue.x-k8s.io/queue-name: research}"
	gangPolicy = "gang: {backend: volcano}"
)

type clusterCase struct {
	cluster  fakecluster.Cluster
	manifest string
	// policy is the entries of a policy's spec.
	policy string
	// want has "field: message" for each finding, a line each.
	want string
}

func (c clusterCase) findings(t testing.TB) []validation.Finding {
	t.Helper()
	object, err := yaml.YAMLToJSONStrict([]byte(c.manifest))
	if err != nil {
		t.Fatal(err, c.manifest)
	}
	var typeMeta metav1.TypeMeta
	if err := json.Unmarshal(object, &typeMeta); err != nil {
		t.Fatal(err)
	}
	policies, err := policy.NewSet("", []*v1alpha1.WorkloadPolicy{build.FromFlow[v1alpha1.WorkloadPolicy]("metadata: {name: p}, spec: {" + c.policy + "}")})
	if err != nil {
		t.Fatal(err)
	}
	written, err := kinds.Builtin().Get(typeMeta.GroupVersionKind()).Decode(object)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := admission.Admitter{Catalog: admission.Builtin(), Policies: policies, Cluster: c.cluster}.Offline(written)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Findings
}

func (c clusterCase) found(t testing.TB, rule string) string {
	t.Helper()
	var lines []string
	for _, finding := range c.findings(t) {
		if finding.Rule == rule {
			lines = append(lines, finding.Field+": "+finding.Message)
		}
	}
	return strings.Join(lines, "\n")
}

// runClusterCases also holds the rule to silence on a cluster of which nothing is known.
func runClusterCases(t *testing.T, rule string, cases map[string]clusterCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, c.found(t, rule)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			c.cluster = fakecluster.Cluster{}
			if got := c.found(t, rule); got != "" {
				t.Errorf("without facts: %s", got)
			}
		})
	}
}
