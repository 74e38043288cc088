package gang_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

// withAndWithoutMuster runs a test on an empty site of each sort.
func withAndWithoutMuster(t *testing.T, test func(*site)) {
	t.Helper()
	t.Run("without Muster", func(t *testing.T) { test(plainSite(t, standard)) })
	t.Run("with Muster", func(t *testing.T) { test(&site{standard, t, standard.Namespace(t)}) })
}

// submitToScheduler submits a workload whose templates name the back end's scheduler, and have more metadata.
func (s *site) submitToScheduler(manifest, metadata string) {
	s.t.Helper()
	manifest = strings.ReplaceAll(s.fill("train", manifest), "}}, spec: {restartPolicy:", "}, "+metadata+"}, spec: {schedulerName: "+s.Backend.SchedulerName+", restartPolicy:")
	if object := s.Create(s.t, s.namespace, manifest).Must(s.t); object.GetKind() == "CronJob" {
		s.startRun(object)
	}
}

// annotatedJobs is a replicated job whose Job template has annotations.
func annotatedJobs(jobs, pods int, annotations string) string {
	return fmt.Sprintf("{name: workers, replicas: %d, template: {metadata: {annotations: {%s}}, spec: {%s}}}", jobs, annotations, jobSpec(pods, pods))
}

func TestMinimumInTheSchedulersOwnWords(t *testing.T) {
	backend.Only(t, cluster.Volcano, cluster.KAI)
	t.Parallel()
	three := `scheduling.volcano.sh/group-min-member: "3"`
	if backend == cluster.KAI {
		three = `kai.scheduler/batch-min-member: "3"`
	}
	for name, manifest := range map[string]string{
		"Job":    header("batch/v1", "Job", three) + "spec: {" + jobSpec(4, 4) + "}",
		"JobSet": jobSet("", "replicatedJobs: ["+annotatedJobs(1, 4, three)+"]"),
		"CronJob": header("batch/v1", "CronJob", "") +
			`spec: {schedule: "0 0 1 1 *", jobTemplate: {metadata: {annotations: {` + three + "}}, spec: {" + jobSpec(4, 4) + "}}}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test := func(s *site) {
				s.addNodes(1, 2)
				s.submitToScheduler(manifest, "")
				s.waitForRefusal(4)
				s.addNodes(1, 1)
				s.WaitForReadyPods(s.t, s.namespace, 3)
			}
			if name == "CronJob" && backend == cluster.KAI { // KAI's own grouper passes over a run's minimum.
				test(&site{standard, t, standard.Namespace(t)})
				return
			}
			withAndWithoutMuster(t, test)
		})
	}
}

// addRack adds nodes of one slot each, and returns their names.
func (s *site) addRack(rack string, count int) (nodes []string) {
	for range count {
		nodes = append(nodes, s.AddNode(s.t, cluster.Node{
			Labels: map[string]string{rackLabel: s.namespace + "-" + rack}, Capacity: map[corev1.ResourceName]string{s.slot(): "1"},
		}))
	}
	return nodes
}

// createForTest creates an object that has no namespace, until the test ends.
func (s *site) createForTest(format string, args ...any) {
	s.t.Helper()
	object := s.Create(s.t, "", fmt.Sprintf(format, args...)).Must(s.t)
	s.t.Cleanup(func() { must(s.t, s.Client.Delete(context.WithoutCancel(s.t.Context()), object)) })
}

// expectEachJobInOneRack has two Jobs of three pods wait for racks that can take them, although there is room enough.
func (s *site) expectEachJobInOneRack(addRack func(name string, nodes int) []string, submit func()) {
	s.t.Helper()
	addRack("a", 2)
	addRack("b", 2)
	addRack("c", 2)
	submit()
	s.waitForRefusal(6)
	racks := [][]string{addRack("d", 3), addRack("e", 3)}
	pods := s.WaitForReadyPods(s.t, s.namespace, 6)
	for job := range slices.Chunk(pods, 3) {
		var nodes []string
		for _, pod := range job {
			nodes = append(nodes, pod.Spec.NodeName)
		}
		slices.Sort(nodes)
		if !slices.ContainsFunc(racks, func(rack []string) bool { return slices.Equal(slices.Sorted(slices.Values(rack)), nodes) }) {
			s.t.Errorf("a Job is on %v, and the large racks are %v", nodes, racks)
		}
	}
}

// Muster would hand other tests' gangs to this Topology, so this test runs alone.
func TestKAITopologyOfEachJob(t *testing.T) {
	backend.Only(t, cluster.KAI)
	withAndWithoutMuster(t, func(s *site) {
		s.createForTest("{apiVersion: kai.scheduler/v1alpha1, kind: Topology, metadata: {name: %s}, spec: {levels: [{nodeLabel: %s}]}}", s.namespace, rackLabel)
		s.expectEachJobInOneRack(s.addRack, func() {
			annotations := fmt.Sprintf("kai.scheduler/topology: %s, kai.scheduler/topology-required-placement: %s", s.namespace, rackLabel)
			s.submitToScheduler(jobSet("", "replicatedJobs: ["+annotatedJobs(2, 3, annotations)+"]"), "")
		})
	})
}

// The plugin is not in Volcano's stock configuration, so this test runs alone.
func TestVolcanoNetworkTopologyOfEachJob(t *testing.T) {
	backend.Only(t, cluster.Volcano)
	standard.UseHyperNodes(t)
	withAndWithoutMuster(t, func(s *site) {
		addHyperNode := func(name string, count int) []string {
			nodes := s.addRack(name, count)
			var members []string
			for _, node := range nodes {
				members = append(members, "{type: Node, selector: {exactMatch: {name: "+node+"}}}")
			}
			s.createForTest("{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: %s-%s}, spec: {tier: 1, members: [%s]}}",
				s.namespace, name, strings.Join(members, ", "))
			return nodes
		}
		var namespace corev1.Namespace
		must(s.t, s.Client.Get(s.t.Context(), client.ObjectKey{Name: s.namespace}, &namespace))
		minimum := `scheduling.volcano.sh/group-min-member: "3"`
		if namespace.Labels["muster.dev/enabled"] != "" {
			minimum = "" // Muster's gang needs none.
		}
		s.expectEachJobInOneRack(addHyperNode, func() {
			s.submitToScheduler(jobSet("", "replicatedJobs: ["+annotatedJobs(2, 3, minimum)+"]"), `annotations: {volcano.sh/network-topology-highest-tier: "1"}`)
		})
		former := s.waitForRunning(6)
		s.delete(&former[4])
		must(s.t, expect("the replacement's node", s.waitForRunning(1, former...)[0].Spec.NodeName, former[4].Spec.NodeName))
	})
}

func TestGangWaitsForAPodWithoutRequests(t *testing.T) {
	forEachKind(t, func(t *testing.T, c *cluster.Cluster, k kind) {
		backend.Only(t, cluster.Volcano)
		s := &site{c, t, c.Namespace(t)}
		// No pod has requests, and only two of the three find a node of their own.
		manifest := strings.NewReplacer(
			fmt.Sprintf("resources: {limits: {%s: 1}}", s.slot()), "ports: [{name: web, containerPort: 80, hostPort: 80}]",
			"spec: {restartPolicy:", "spec: {nodeSelector: {"+rackLabel+": "+s.namespace+"-a}, restartPolicy:",
		).Replace(s.fill("train", k.manifest))
		s.addRack("a", 2)
		if object := s.Create(t, s.namespace, manifest).Must(t); object.GetKind() == "CronJob" {
			s.startRun(object)
		}
		s.waitForRefusalThatSays("", 3)
		s.waitFor("Volcano has tried the whole gang", func(ctx context.Context) error {
			pods, err := s.Pods(ctx, s.namespace)
			tried := slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return strings.Contains(refusal(pod), "free ports") })
			return cmp.Or(err, expect("tried", tried, true), expect("placed", bound(pods), 0))
		})
		s.addRack("a", 1)
		s.waitForRunning(3)
	})
}

// Muster takes a template's keys to lead to the queues that the scheduler's own grouper chooses.
func TestQueueOfAPodWithoutAGang(t *testing.T) {
	backend.Only(t, cluster.Volcano, cluster.KAI)
	t.Parallel()
	type naming struct{ workload, template, want string }
	const volcanoKey, kaiKey = "scheduling.volcano.sh/queue-name", "kai.scheduler/queue"
	tests := map[string]naming{
		"none":              {want: "default"},
		"on the template":   {template: "annotations: {" + volcanoKey + ": pods}", want: "pods"},
		"on the Job":        {workload: "annotations: {" + volcanoKey + ": jobs}", want: "default"},
		"a PodGroup's name": {template: "annotations: {scheduling.k8s.io/group-name: own, " + volcanoKey + ": pods}", want: "groups"},
	}
	queue := "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: %s}, spec: {weight: 1}}"
	if backend == cluster.KAI {
		tests = map[string]naming{
			"none":                    {want: "default-queue"},
			"on both":                 {workload: "labels: {" + kaiKey + ": jobs}", template: "labels: {" + kaiKey + ": pods}", want: "jobs"},
			"before a project":        {workload: "labels: {project: vision}", template: "labels: {" + kaiKey + ": pods}", want: "pods"},
			"a project in a pool":     {workload: "labels: {project: vision}", template: "labels: {kai.scheduler/node-pool: east}", want: "vision-east"},
			"a PodGroup's name alone": {template: "annotations: {pod-group-name: own}", want: "default-queue"},
			"a PodGroup that stays":   {template: `annotations: {pod-group-name: own, kai.scheduler/skip-podgrouper: "true"}`, want: "groups"},
		}
	} else {
		for _, name := range []string{"pods", "groups"} {
			(&site{standard, t, ""}).createForTest(queue, name)
		}
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := plainSite(t, standard)
			own := s.Backend.NewPodGroup(s.namespace, "own", 1)
			must(t, unstructured.SetNestedField(own.Object, "groups", "spec", "queue"))
			s.waitFor("the queue takes the PodGroup", func(ctx context.Context) error { return s.Client.Create(ctx, own) })
			manifest := fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: train, %s}, spec: {template: {metadata: {%s}, `+
				`spec: {schedulerName: %s, restartPolicy: Never, nodeSelector: {absent: x}, containers: [{name: main, image: example.com/train:1}]}}}}`,
				cmp.Or(test.workload, "labels: {a: b}"), test.template, s.Backend.SchedulerName)
			s.Create(t, s.namespace, manifest).Must(t)
			s.waitFor("the pod is in its queue", func(ctx context.Context) error {
				podGroup := s.Backend.NewPodGroup(s.namespace, s.Backend.GroupOf(&s.WaitForPods(t, s.namespace, 1)[0]), 0)
				err := s.Client.Get(ctx, client.ObjectKeyFromObject(podGroup), podGroup)
				got, _, _ := unstructured.NestedString(podGroup.Object, "spec", "queue")
				return cmp.Or(err, expect("queue", got, test.want))
			})

			for allowed, refused := range map[string]bool{test.want: false, "other": true} {
				policy := fmt.Sprintf("{apiVersion: muster.dev/v1alpha1, kind: WorkloadPolicy, metadata: {name: p}, spec: {limits: {allowedQueues: [%s]}}}", allowed)
				file := filepath.Join(t.TempDir(), "policy.yaml")
				must(t, os.WriteFile(file, []byte(policy), 0o600))
				result := s.CLI("check", "--cluster", "--policy", file, "-n", s.namespace, "-").WithInput(manifest).Run(t)
				must(t, expect(fmt.Sprintf("with only %s allowed, a refusal in %s", allowed, result), strings.Contains(result.String(), "[limit-queue]"), refused))
			}
		})
	}
}
