package defaulting_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/tpu"
)

const (
	v6e = "tpu-v6e-slice"
	// testLabel keeps each test's pods on its own nodes.
	testLabel = "e2e.test/namespace"
)

// addPool adds a node pool that is one slice.
func addPool(t *testing.T, ns, pool, accelerator, topology string, hosts int) {
	t.Helper()
	for i := range hosts {
		must(t, c.CreateNode(t.Context(), cluster.Node{
			Name:     fmt.Sprintf("%s-%s-%d", ns, pool, i),
			Labels:   map[string]string{testLabel: ns, tpu.AcceleratorLabel: accelerator, tpu.TopologyLabel: topology, tpu.NodePoolLabel: ns + "-" + pool},
			Capacity: map[corev1.ResourceName]string{tpu.Resource: "4"},
		}))
	}
}

// poolOf returns the pool of a node that addPool named.
func poolOf(pod corev1.Pod) string {
	return pod.Spec.NodeName[:max(strings.LastIndexByte(pod.Spec.NodeName, '-'), 0)]
}

// checkWorkers holds the pods of one slice, in rank order, to what libtpu needs.
func checkWorkers(t *testing.T, pods []corev1.Pod) {
	t.Helper()
	var hosts []string
	for _, pod := range pods {
		hosts = append(hosts, pod.Spec.Hostname+"."+pod.Spec.Subdomain)
	}
	for i, pod := range pods {
		equal(t, pod.Name+" id", strconv.Itoa(i), variable(pod.Spec.Containers[0], tpu.EnvWorkerID))
		equal(t, pod.Name+" hosts", strings.Join(hosts, ","), variable(pod.Spec.Containers[0], tpu.EnvWorkerHostnames))
		equal(t, pod.Name+" annotation", strconv.Itoa(len(pods)), pod.Annotations[api.AnnotationTPUHosts])
		equal(t, pod.Name+" pool", poolOf(pods[0]), poolOf(pod))
		if service := serviceOf(t, pod); service.Spec.ClusterIP != corev1.ClusterIPNone || !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels)) {
			t.Errorf("Service %s is not headless, or does not select %s", service.Name, pod.Name)
		}
	}
}

func serviceOf(t *testing.T, pod corev1.Pod) *corev1.Service {
	t.Helper()
	var service corev1.Service
	cluster.WaitFor(t, "the subdomain of "+pod.Name+" has a Service", func(ctx context.Context) error {
		return c.Client.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: pod.Spec.Subdomain}, &service)
	})
	return &service
}

func TestEachKindFillsASlice(t *testing.T) { eachKind(t, checkSlice) }

func checkSlice(t *testing.T, kind string) {
	ns := c.Namespace(t)
	addPool(t, ns, "a", v6e, "4x4", 4)
	const tolerations = "[{key: reserved, operator: Exists}, {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}]"
	putPolicy(t, ns, "{job: {backoffLimit: 1}, pod: {tolerations: "+tolerations+", nodeSelector: {"+testLabel+": "+ns+"}}, container: {env: [{name: CLUSTER, value: east}]}}")
	stored := start(t, ns, build.New(kind).Pods(4).TPU(v6e, "4x4", 4).Annotate(api.AnnotationFramework, api.FrameworkJAX))
	pods := byRank(c.WaitForReadyPods(t, ns, 4))
	checkWorkers(t, pods)
	keepFixture(t, kind+".workload", stored)
	keepFixture(t, kind+".pod", &pods[3])
}

func TestASliceOfMoreThanTenHosts(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	addPool(t, ns, "a", "tpu7x", "4x4x4", 16)
	start(t, ns, build.New("Job").Pods(16).TPU("tpu7x", "4x4x4", 4).Select(testLabel, ns))
	pods := byRank(c.WaitForReadyPods(t, ns, 16))
	checkWorkers(t, pods)

	service := serviceOf(t, pods[0])
	if owners := service.OwnerReferences; !service.Spec.PublishNotReadyAddresses || len(owners) != 1 || owners[0].UID != metav1.GetControllerOf(&pods[0]).UID {
		t.Errorf("the Service must publish unready pods and belong to the Job: %+v", service)
	}
	must(t, c.Client.Delete(t.Context(), cluster.Parse(t, build.New("Job").Set("metadata.namespace", strconv.Quote(ns)).String())[0], client.PropagationPolicy(metav1.DeletePropagationBackground)))
	c.WaitUntilGone(t, service)
}

func TestTheExamplesRun(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	putPolicy(t, ns, "{match: {usesAccelerators: true}, pod: {nodeSelector: {"+testLabel+": "+ns+"}}}")
	addPool(t, ns, "a", v6e, "2x4", 2)
	addPool(t, ns, "b", v6e, "2x4", 2)
	addPool(t, ns, "c", v6e, "4x4", 4)
	c.Create(t, ns, example(t, "tpu", "slice")).Must(t)
	checkWorkers(t, byRank(c.WaitForReadyPods(t, ns, 4)))

	c.Create(t, ns, example(t, "tpu", "multislice")).Must(t)
	loader := c.WaitForReadyPods(t, ns, 1, client.MatchingLabels{api.LabelRole: "loader"})[0]
	if slices.ContainsFunc(loader.Spec.Containers[0].Env, func(e corev1.EnvVar) bool {
		return strings.HasPrefix(e.Name, "MEGASCALE") || strings.HasPrefix(e.Name, "TPU")
	}) {
		t.Errorf("the pod without chips has %v", loader.Spec.Containers[0].Env)
	}
	var pools []string
	for id := range 2 {
		pods := byRank(c.WaitForReadyPods(t, ns, 2, client.MatchingLabels{api.LabelRole: "slice", "jobset.sigs.k8s.io/job-index": strconv.Itoa(id)}))
		checkWorkers(t, pods)
		pools = append(pools, poolOf(pods[0]))
		for _, pod := range pods {
			train := pod.Spec.Containers[0]
			equal(t, pod.Name, []string{"2", strconv.Itoa(id), "pretrain-slice-0-0.pretrain"},
				[]string{variable(train, tpu.EnvNumSlices), variable(train, tpu.EnvSliceID), variable(train, tpu.EnvCoordinatorAddress)})
		}
	}
	equal(t, "pools", 2, len(slices.Compact(pools)))

	c.FailPod(t, &loader)
	c.WaitForReadyPods(t, ns, 5, client.MatchingLabels{"jobset.sigs.k8s.io/restart-attempt": "1"})
}

// layout gives each TPU container's variables, with every host replaced by the rank of its pod. Muster's
// ports become LeaderWorkerSet's, which start at one that JAX may take.
func layout(pods []corev1.Pod) (lines []string) {
	ranks := []string{"8471", "8476", "8472", "8477"}
	for _, pod := range pods {
		ranks = append(ranks, pod.Spec.Hostname+"."+pod.Spec.Subdomain, "rank"+pod.Labels[api.LabelRank])
	}
	for _, pod := range pods {
		for _, container := range pod.Spec.Containers {
			for _, name := range []string{tpu.EnvWorkerID, tpu.EnvWorkerHostnames, tpu.EnvProcessAddresses, tpu.EnvProcessPort} {
				lines = append(lines, name+"="+strings.NewReplacer(ranks...).Replace(variable(container, name)))
			}
		}
	}
	return lines
}

func TestIDsAndHostOrderAgreeWithLWS(t *testing.T) {
	t.Parallel()
	for name, shape := range map[string]func(build.Builder) build.Builder{
		"sixteen hosts": func(b build.Builder) build.Builder { return b.Pods(16).TPU(v6e, "8x8", 4) },
		"a leader without chips": func(b build.Builder) build.Builder {
			return b.Pods(3).TPU(v6e, "2x4", 4).Leader(func(t *corev1.PodTemplateSpec) { t.Spec.Containers[0].Resources.Limits = nil })
		},
		"two containers": func(b build.Builder) build.Builder {
			return b.TPU("tpu7x", "2x2x2", 2).Template(func(t *corev1.PodTemplateSpec) {
				t.Spec.Containers = append(t.Spec.Containers, t.Spec.Containers[0])
				t.Spec.Containers[1].Name = "second"
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			layouts := map[string][]string{}
			for _, kind := range []string{"LeaderWorkerSet", "MPIJob"} {
				ns := c.Namespace(t)
				b := shape(build.New(kind)).Select(testLabel, ns) // No node matches: the variables are all that matters.
				start(t, ns, b)
				layouts[kind] = layout(byRank(c.WaitForPods(t, ns, int(b.Workload().Groups[0].Size()))))
			}
			if !slices.Contains(layouts["LeaderWorkerSet"], tpu.EnvWorkerID+"=1") {
				t.Fatalf("LWS set no ids: %q", layouts["LeaderWorkerSet"])
			}
			equal(t, "variables", layouts["LeaderWorkerSet"], layouts["MPIJob"])
		})
	}
}
