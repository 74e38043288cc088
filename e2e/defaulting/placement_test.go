package defaulting_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/tpu"
)

func TestExclusiveGroupsTakeAPoolEach(t *testing.T) {
	t.Parallel()
	nodes := c.Namespace(t)
	addPool(t, nodes, "a", "none", "none", 3)
	addPool(t, nodes, "b", "none", "none", 3)
	exclusive := func(kind string) build.Builder {
		return build.New(kind).Pods(3).Select(testLabel, nodes).Annotate(api.AnnotationExclusiveTopology, tpu.NodePoolLabel)
	}
	namespaces := []string{c.Namespace(t), c.Namespace(t), c.Namespace(t)}
	start(t, namespaces[0], exclusive("JobSet"))
	start(t, namespaces[1], exclusive("PyTorchJob"))
	var pools []string
	for _, ns := range namespaces[:2] {
		for _, pod := range c.WaitForReadyPods(t, ns, 3) {
			pools = append(pools, poolOf(pod))
		}
	}
	if pools = slices.Compact(pools); len(pools) != 2 {
		t.Fatalf("the pods are on %v, want one pool for each group", pools)
	}

	start(t, namespaces[2], exclusive("LeaderWorkerSet"))
	cluster.WaitFor(t, "the scheduler has refused the third group", func(ctx context.Context) error {
		pods, err := c.Pods(ctx, namespaces[2])
		if !slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return strings.Contains(c.Message, "anti-affinity") })
		}) {
			return errors.Join(err, errors.New("no pod is refused for anti-affinity"))
		}
		return nil
	})
	for _, pod := range c.WaitForPods(t, namespaces[2], 3) {
		equal(t, "the node of "+pod.Name, "", pod.Spec.NodeName)
	}
	first := cluster.Parse(t, exclusive("JobSet").Set("metadata.namespace", strconv.Quote(namespaces[0])).String())[0]
	must(t, c.Client.Delete(t.Context(), first, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	for _, pod := range c.WaitForReadyPods(t, namespaces[2], 3) {
		equal(t, "the pool of "+pod.Name, pools[0], poolOf(pod))
	}
}

// waitingForLeader starts three pods whose leader is bound, and is not Ready until the test says so.
func waitingForLeader(t *testing.T, kind, topology string) (ns string, leader *corev1.Pod) {
	t.Helper()
	ns = c.Namespace(t)
	addPool(t, ns, "a", "none", "none", 2)
	addPool(t, ns, "b", "none", "none", 2)
	b := build.New(kind).Pods(3).Select(testLabel, ns).Annotate(api.AnnotationStart, api.StartLeaderReady).Annotate(api.AnnotationGang, "true").
		Template(func(t *corev1.PodTemplateSpec) { t.Annotations = map[string]string{cluster.ManualStatus: "true"} })
	start(t, ns, b.Annotate(api.AnnotationSameTopology, topology))
	return ns, &waitUntilBound(t, ns, 1)[0]
}

func waitUntilBound(t *testing.T, ns string, count int) (bound []corev1.Pod) {
	t.Helper()
	cluster.WaitFor(t, fmt.Sprint(count, " pods are bound"), func(ctx context.Context) error {
		pods, err := c.Pods(ctx, ns)
		if bound = slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.NodeName == "" }); len(bound) != count {
			return errors.Join(err, fmt.Errorf("%d are", len(bound)))
		}
		return nil
	})
	return byRank(bound)
}

func checkWorkersHeld(t *testing.T, ns string, pods int) {
	t.Helper()
	for _, pod := range byRank(c.WaitForPods(t, ns, pods))[1:] {
		equal(t, "the gates of "+pod.Name, []corev1.PodSchedulingGate{{Name: api.GateLeaderReady}}, pod.Spec.SchedulingGates)
	}
}

func checkWorkersFollow(t *testing.T, ns string, leader *corev1.Pod) {
	t.Helper()
	equal(t, "the first pod to be bound", "0", leader.Labels[api.LabelRank])
	for _, pod := range waitUntilBound(t, ns, 3) {
		equal(t, "the pool of "+pod.Name, poolOf(*leader), poolOf(pod))
	}
}

func TestWorkersWaitForTheirLeader(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string) {
		ns, leader := waitingForLeader(t, kind, tpu.NodePoolLabel)
		if kind == "LeaderWorkerSet" { // Its own setting creates no worker yet.
			checkWorkersHeld(t, ns, 1)
		} else {
			checkWorkersHeld(t, ns, 3)
		}
		c.ReadyPod(t, leader)
		checkWorkersFollow(t, ns, leader)
	})
}

// This test restarts Muster, so it does not run in parallel.
func TestWorkersWaitAcrossARestart(t *testing.T) {
	held, heldLeader := waitingForLeader(t, "Job", tpu.NodePoolLabel)
	freed, freedLeader := waitingForLeader(t, "Job", tpu.NodePoolLabel)
	checkWorkersHeld(t, held, 3)
	checkWorkersHeld(t, freed, 3)
	c.Muster.Kill()
	c.ReadyPod(t, freedLeader)
	c.Muster.Start(t)

	// Once one group is let go, the new process has seen the other too.
	checkWorkersFollow(t, freed, freedLeader)
	checkWorkersHeld(t, held, 3)
	c.ReadyPod(t, heldLeader)
	checkWorkersFollow(t, held, heldLeader)
	for _, worker := range waitUntilBound(t, held, 3)[1:] {
		equal(t, "the pinned pool", poolOf(*heldLeader), worker.Spec.NodeSelector[tpu.NodePoolLabel])
	}
}

func TestAGroupThatMustBeNearOtherPodsIsStillPlaced(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	addPool(t, ns, "a", "none", "none", 1)
	start(t, ns, build.New("Job").Name("cache").Pods(1).Select(testLabel, ns))
	c.WaitForReadyPods(t, ns, 1)
	near := fmt.Sprintf(`[{"topologyKey":%q,"labelSelector":{"matchLabels":{%q:"cache"}}}]`, tpu.NodePoolLabel, api.LabelWorkload)
	answer := c.Create(t, ns, build.New("Job").Annotate(api.AnnotationSameTopology, tpu.NodePoolLabel).
		Set("spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution", near).String())
	if answer.Must(t); !strings.Contains(strings.Join(answer.Warnings, ""), "[placement]") {
		t.Errorf("got the warnings %q", answer.Warnings)
	}
	c.WaitForReadyPods(t, ns, 3)
}

func TestADefaultForALostNodeComesBeforeTheAPIServers(t *testing.T) {
	t.Parallel()
	ns := c.Namespace(t)
	putPolicy(t, ns, "pod: {tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}]}")
	start(t, ns, build.New("Job").Pods(1))
	var seconds []int64
	for _, toleration := range c.WaitForPods(t, ns, 1)[0].Spec.Tolerations {
		if toleration.Key == corev1.TaintNodeUnreachable {
			seconds = append(seconds, *toleration.TolerationSeconds)
		}
	}
	equal(t, "seconds", []int64{3600, 300}, seconds)
}
