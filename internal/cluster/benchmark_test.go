package cluster

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

var clusterSizes = []int{50, 5000}

// cloudNode is one of five machine types, in racks of ten. It has 40 labels, three of them its own.
func cloudNode(i int) *corev1.Node {
	name, machine := fmt.Sprintf("gke-training-pool-%08d", i), int64(i/10%5)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
		corev1.LabelHostname:           name,
		"example.com/instance-id":      fmt.Sprintf("i-%017d", i),
		"example.com/host":             fmt.Sprintf("%032d", i),
		"example.com/rack":             fmt.Sprint("rack-", i/10),
		corev1.LabelTopologyZone:       fmt.Sprint("zone-", i/10%3),
		corev1.LabelInstanceTypeStable: fmt.Sprint("type-", machine),
	}}}
	for feature := 0; len(node.Labels) < 40; feature++ {
		node.Labels[fmt.Sprint("feature.node.kubernetes.io/feature-", feature)] = "true"
	}
	node.Spec.Taints = []corev1.Taint{{Key: "nvidia.com/gpu", Value: "present", Effect: corev1.TaintEffectNoSchedule}}
	node.Status.Allocatable = corev1.ResourceList{
		"cpu":               *resource.NewQuantity(32*(machine+1), resource.DecimalSI),
		"memory":            *resource.NewQuantity((machine+1)<<38+int64(i)*4096, resource.BinarySI),
		"ephemeral-storage": resource.MustParse("900Gi"),
		"nvidia.com/gpu":    resource.MustParse("8"),
		"pods":              resource.MustParse("110"),
	}
	return node
}

func cloudCluster(size int) *store {
	c := &store{nodes: newInformer("nodes", nodes.Trim), deviceResources: newInformer("device classes", suppliedResource)}
	c.nodes.items = map[string]map[string]*nodes.Node{}
	for i := range size {
		c.nodes.apply(watch.Event{Type: watch.Added, Object: cloudNode(i)})
	}
	c.summarize()
	return c
}

// BenchmarkCheck runs every rule on a Job. Nothing is remembered from one request to the next.
func BenchmarkCheck(b *testing.B) {
	const notOneHost = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: " +
		"[{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [gke-training-pool-00000003]}]}]}}}"
	for _, job := range []struct {
		name, topology, selection string
		pods                      int
		warned                    bool
	}{
		{"fits a rack", "example.com/rack", "nodeSelector: {topology.kubernetes.io/zone: zone-1}", 8, false},
		{"avoids a host", "example.com/rack", notOneHost, 8, false},
		{"fits no rack", "example.com/rack", "nodeSelector: {topology.kubernetes.io/zone: zone-1}", 11, true},
		{"fits no host", corev1.LabelHostname, notOneHost, 2, true},
	} {
		w := admittedJob(b, fmt.Sprintf(`{apiVersion: batch/v1, kind: Job,
			metadata: {name: train, namespace: team, annotations: {muster.dev/gang: "true", muster.dev/same-topology: %s}},
			spec: {completionMode: Indexed, parallelism: %d, completions: %[2]d, template: {spec: {restartPolicy: Never, %s,
			containers: [{name: main, image: train, resources: {limits: {nvidia.com/gpu: 8, cpu: 16, memory: 64Gi}}}]}}}}`, job.topology, job.pods, job.selection))
		for _, size := range clusterSizes {
			b.Run(fmt.Sprintf("%s/nodes=%d", job.name, size), func(b *testing.B) {
				all, input := rules.Builtin(), validation.Input{Workload: w, Cluster: cloudCluster(size)}
				var findings []validation.Finding
				b.ReportAllocs()
				for b.Loop() {
					findings = all.Check(input)
				}
				if slices.ContainsFunc(findings, func(f validation.Finding) bool { return f.Rule == "topology-fit" }) != job.warned {
					b.Fatal(findings)
				}
			})
		}
	}
}

func admittedJob(b *testing.B, manifest string) *workload.Workload {
	object, err := yaml.YAMLToJSON([]byte(manifest))
	if err != nil {
		b.Fatal(err)
	}
	written, err := kinds.Builtin().Get(schema.FromAPIVersionAndKind("batch/v1", "Job")).Decode(object)
	if err != nil {
		b.Fatal(err)
	}
	outcome, err := admission.Admitter{Catalog: admission.Builtin()}.Offline(written)
	if err != nil {
		b.Fatal(err)
	}
	return outcome.Workload
}

// BenchmarkSummarize measures what a change to the nodes costs, and the memory that they and their index hold.
func BenchmarkSummarize(b *testing.B) {
	for _, size := range clusterSizes {
		b.Run(fmt.Sprint("nodes=", size), func(b *testing.B) {
			before := liveHeap()
			c := cloudCluster(size)
			held := liveHeap() - before
			for b.Loop() {
				c.summarize()
			}
			b.ReportMetric(held/(1<<20), "MiB-held")
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	for range 3 { // Interned values take more than one cycle to go.
		runtime.GC()
	}
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
