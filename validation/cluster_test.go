package validation_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// fakeCluster does not know a list that is nil.
type fakeCluster struct {
	nodes           []*nodes.Node
	devices         []corev1.ResourceName
	priorityClasses []*schedulingv1.PriorityClass
	runtimeClasses  []*nodev1.RuntimeClass
	quotas          []*corev1.ResourceQuota
	schedulerQueues []facts.Queue
	localQueues     []facts.Queue
	// lacks holds API groups.
	lacks []string
	// watchedRanges lags behind limitRanges.
	watchedRanges, limitRanges []*corev1.LimitRange
	minor                      uint
}

func (c fakeCluster) Nodes() *nodes.Summary                  { return nodes.Summarize(c.nodes) }
func (c fakeCluster) DeviceResources() []corev1.ResourceName { return c.devices }
func (c fakeCluster) Quotas(string) []*corev1.ResourceQuota  { return c.quotas }

func (c fakeCluster) LimitRanges(string) []*corev1.LimitRange { return c.watchedRanges }
func (c fakeCluster) MinorVersion() (uint, bool)              { return c.minor, c.minor > 0 }

func (c fakeCluster) CurrentLimitRanges(string) ([]*corev1.LimitRange, bool) {
	return c.limitRanges, c.limitRanges != nil
}

func (c fakeCluster) PriorityClasses() ([]*schedulingv1.PriorityClass, bool) {
	return c.priorityClasses, c.priorityClasses != nil
}

func (c fakeCluster) RuntimeClasses() ([]*nodev1.RuntimeClass, bool) {
	return c.runtimeClasses, c.runtimeClasses != nil
}

func (c fakeCluster) SchedulerQueues(string) ([]facts.Queue, bool) {
	return c.schedulerQueues, c.schedulerQueues != nil
}

func (c fakeCluster) LocalQueues(string) ([]facts.Queue, bool) {
	return c.localQueues, c.localQueues != nil
}

func (c fakeCluster) Lacks(resource schema.GroupVersionResource) bool {
	return slices.Contains(c.lacks, resource.Group)
}

// nodePool is equal nodes, with 64 CPUs and 256Gi unless has says otherwise. All texts are YAML.
type nodePool struct {
	count               int
	has, labels, taints string
}

// clusterOf names the nodes n0, n1 and so on.
func clusterOf(pools ...nodePool) fakeCluster {
	var c fakeCluster
	for _, pool := range pools {
		for range pool.count {
			node := fromFlow[corev1.Node]("metadata: {labels: {" + pool.labels + "}}, spec: {taints: [" + pool.taints + "]}")
			node.Name = fmt.Sprint("n", len(c.nodes))
			node.Labels[corev1.LabelHostname] = node.Name
			node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("64"), "memory": resource.MustParse("256Gi"), "pods": resource.MustParse("110")}
			maps.Copy(node.Status.Allocatable, *fromFlow[corev1.ResourceList](pool.has))
			c.nodes = append(c.nodes, nodes.Trim(node))
		}
	}
	return c
}

func (c fakeCluster) withRuntimeClass(fields string) fakeCluster {
	c.runtimeClasses = []*nodev1.RuntimeClass{fromFlow[nodev1.RuntimeClass]("metadata: {name: sandbox}, " + fields)}
	return c
}

// fromFlow decodes the entries of a YAML mapping in flow style.
func fromFlow[T any](entries string) *T {
	var value T
	if err := yaml.UnmarshalStrict([]byte("{"+entries+"}"), &value); err != nil {
		panic(fmt.Sprintf("%v in %s", err, entries))
	}
	return &value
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
	cluster  fakeCluster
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
	policies, err := policy.NewSet("", []*v1alpha1.WorkloadPolicy{fromFlow[v1alpha1.WorkloadPolicy]("metadata: {name: p}, spec: {" + c.policy + "}")})
	if err != nil {
		t.Fatal(err)
	}
	written, err := workload.KindFor(typeMeta.GroupVersionKind()).Decode(object)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := admission.Offline(written, admission.Facts{Policies: policies, Cluster: c.cluster})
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
			c.cluster = fakeCluster{}
			if got := c.found(t, rule); got != "" {
				t.Errorf("without facts: %s", got)
			}
		})
	}
}
