package gang_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/e2e/cluster"
)

const (
	sameRack      = "muster.dev/same-topology: " + rackLabel
	exclusiveRack = "muster.dev/exclusive-topology: " + rackLabel
	// lure is the rack that a scheduler tries first for the pods of [site.submitLured].
	lure = "lure"
)

// addSlots adds a rack with nodes of one slot.
func (s *site) addSlots(rack string, nodes int) {
	s.t.Helper()
	for i := range nodes {
		s.AddNode(s.t, cluster.Node{
			Name: fmt.Sprint(s.rack(rack), "-", i), Labels: map[string]string{rackLabel: s.rack(rack)},
			Capacity: map[corev1.ResourceName]string{s.slot(): "1"},
		})
	}
}

func (s *site) rack(name string) string { return s.namespace + "-" + name }

func annotated(manifest, annotation string) string {
	return strings.Replace(manifest, "annotations: {", "annotations: {"+annotation+", ", 1)
}

// lured is a field of a pod's spec. KAI heeds no preference, but takes the first of equal nodes by name.
func (s *site) lured() string {
	return fmt.Sprintf("affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "+
		"[{weight: 100, preference: {matchExpressions: [{key: %s, operator: In, values: [%s]}]}}]}}", rackLabel, s.rack(lure))
}

func (s *site) submitLured(name, manifest string, fields ...string) *unstructured.Unstructured {
	s.t.Helper()
	return s.submit(name, strings.ReplaceAll(s.fill(name, manifest), "containers:", strings.Join(append(fields, s.lured(), "containers:"), ", ")))
}

// waitForRacks waits until a workload has so many Ready pods, and returns the racks that they are in.
func (s *site) waitForRacks(workload string, pods int) string {
	s.t.Helper()
	racks := sets.New[string]()
	for _, pod := range s.WaitForReadyPods(s.t, s.namespace, pods, of(workload)) {
		racks.Insert(strings.Split(strings.TrimPrefix(pod.Spec.NodeName, s.rack("")), "-")[0])
	}
	return strings.Join(sets.List(racks), " ")
}

// waitForRefusals waits until none of so many pods has a node or a nomination, and one is marked as an autoscaler needs it.
func (s *site) waitForRefusals(workload string, count int) {
	s.t.Helper()
	s.waitFor("the scheduler has refused "+workload, func(ctx context.Context) error {
		pods, err := s.Pods(ctx, s.namespace, of(workload))
		return cmp.Or(err, expect("pods", len(pods), count), expect("bound", bound(pods), 0),
			expect("refused", slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return refusal(pod) != "" && pod.Status.NominatedNodeName == "" }), true))
	})
}

func TestGangPassesOverADomainThatIsTooSmall(t *testing.T) {
	cluster.FullOnly(t)
	forEachKind(t, func(t *testing.T, c *cluster.Cluster, k kind) {
		s, manifest := &site{c, t, c.Namespace(t)}, k.manifest
		if k.name == "JobSet" { // Each Job is a group.
			manifest = jobSet("", "replicatedJobs: ["+replicatedJob("workers", 1, 3, "")+"]")
		}
		s.addSlots(lure, 2)
		s.addSlots("whole", 3)
		s.submitLured("a", annotated(manifest, sameRack))
		must(t, expect("racks", s.waitForRacks("a", 3), "whole"))
	})
}

// This is the control: the same terms and the same gang, with nobody to steer them. Coscheduling gets out by chance.
func TestSchedulerAloneStaysWithTheDomainThatIsTooSmall(t *testing.T) {
	backend.Only(t, cluster.Volcano, cluster.KAI, cluster.Native)
	cluster.FullOnly(t)
	t.Parallel()
	s := &site{standard, t, standard.PlainNamespace(t)}
	s.addSlots(lure, 1)
	s.addSlots("whole", 2)
	must(t, s.Client.Create(t.Context(), backend.NewPodGroup(s.namespace, "crew", 2)))
	metadata, spec := "labels: {app: a}", "schedulerName: "+backend.SchedulerName
	if backend == cluster.Native {
		spec += ", schedulingGroup: {podGroupName: crew}"
	} else {
		metadata += `, annotations: {scheduling.k8s.io/group-name: crew, pod-group-name: crew, kai.scheduler/skip-podgrouper: "true"}`
	}
	spec += ", " + strings.Replace(s.lured(), "{", "{podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "+rackLabel+", labelSelector: {matchLabels: {app: a}}}]}, ", 1)
	for i := range 2 {
		s.Create(t, s.namespace, fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: a-%d, %s}, spec: {%s, containers: [{name: main, image: train, resources: {limits: {%s: 1}}}]}}",
			i, metadata, spec, s.slot())).Must(t)
	}
	s.waitForRefusals("a", 2)

	// By the time that a like gang has been steered, the scheduler has had many turns at this one.
	steered := &site{standard, t, standard.Namespace(t)}
	steered.addSlots(lure, 1)
	steered.addSlots("whole", 2)
	workload := steered.submitLured("a", annotated(job(2, 2), sameRack))
	must(t, expect("racks", steered.waitForRacks("a", 2), "whole"))
	steered.waitForEvent(workload, "DomainNominated", steered.rack("whole"))
	s.waitForRefusals("a", 2)
}

func TestEachSliceFindsAWholePool(t *testing.T) {
	t.Parallel()
	for name, manifest := range map[string]string{
		"multislice": jobSet("", "replicatedJobs: ["+replicatedJob("slice", 2, 2, "")+"]"),
		"subgroups":  strings.Replace(leaderWorkerSet("", 4, ""), "size:", "subGroupPolicy: {subGroupSize: 2}, size:", 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := fencedSite(t, standard)
			s.addSlice(lure, "2x4", 1)
			s.addSlice("one", "2x4", 2)
			s.addSlice("two", "2x4", 2)
			s.submit("a", strings.ReplaceAll(s.onTPUs("a", manifest, s.lured()), rackLabel, poolLabel))
			must(t, expect("hosts", s.waitForRacks("a", 4), "one0 one1 two0 two1"))
		})
	}
}

// onTPUs has a workload's pods fill the hosts of a slice of two.
func (s *site) onTPUs(name, manifest, field string) string {
	return strings.NewReplacer(string(s.slot())+": 1", "google.com/tpu: 4", "containers:",
		field+", nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 2x4}, containers:").Replace(s.fill(name, manifest))
}

func TestGangsWaitForDomainsAndShareNone(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	s := &site{standard, t, standard.Namespace(t)}
	s.addSlots(lure, 1)
	s.addSlots("one", 4)
	workloads := map[string]*unstructured.Unstructured{}
	for _, name := range []string{"a", "b", "c"} {
		workloads[name] = s.submitLured(name, annotated(job(2, 2), exclusiveRack))
	}
	first := s.WaitForReadyPods(t, s.namespace, 2)[0].Labels["app"]
	others := sets.List(sets.KeySet(workloads).Delete(first))
	for _, name := range others {
		s.waitForRefusals(name, 2)
	}

	s.addSlots("two", 2) // As an autoscaler would.
	s.WaitForReadyPods(t, s.namespace, 4)
	s.remove(workloads[first])
	must(t, expect("racks", fmt.Sprint(sets.List(sets.New(s.waitForRacks(others[0], 2), s.waitForRacks(others[1], 2)))), "[one two]"))

	rack, pods := s.waitForRacks(others[0], 2), s.waitForRunning(4)
	lost := pods[slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Labels["app"] == others[0] })]
	s.delete(&lost)
	s.waitForRunning(4, lost)
	must(t, expect("the rack after a replacement", s.waitForRacks(others[0], 2), rack))
}

// Muster does not follow the host ports of other people's pods, so its first choice is wrong.
func TestGangMovesOnFromADomainThatTheSchedulerRefuses(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	s := &site{standard, t, standard.Namespace(t)}
	s.addSlots(lure, 1)
	s.addSlots("tight", 2)
	s.addSlots("wide", 3)
	const port = "ports: [{containerPort: 80, hostPort: 8080}], "
	s.Create(t, s.namespace, "{apiVersion: v1, kind: Pod, metadata: {name: proxy}, spec: {nodeName: "+s.rack("tight-0")+", containers: [{"+port+"name: main, image: proxy}]}}").Must(t)
	s.submitLured("a", strings.Replace(s.fill("a", annotated(job(2, 2), sameRack)), "image:", port+"image:", 1))
	must(t, expect("racks", s.waitForRacks("a", 2), "wide"))
}

// Muster stops, so this test runs alone.
func TestSteeringOutlivesMuster(t *testing.T) {
	cluster.FullOnly(t)
	s := &site{standard, t, standard.Namespace(t)}
	s.addSlots(lure, 1)
	s.addSlots("half", 1)
	s.submitLured("a", annotated(job(2, 2), sameRack))
	s.waitForGangs(2)
	s.waitForRefusals("a", 2)
	s.Muster.Stop()
	s.addSlots("whole", 2)
	s.Muster.Start(t)
	must(t, expect("racks", s.waitForRacks("a", 2), "whole"))
}

// The cluster's topology is described to the scheduler, so this test runs alone.
func TestGangIsHandedToTheSchedulersOwnTopology(t *testing.T) {
	backend.Only(t, cluster.Volcano, cluster.KAI)
	s := &site{standard, t, standard.Namespace(t)}
	s.addSlots(lure, 1)
	s.addSlots("whole", 2)
	constraint, want := "spec.topologyConstraint.requiredTopologyLevel", rackLabel
	if backend == cluster.KAI {
		s.loadManifest("{apiVersion: kai.scheduler/v1alpha1, kind: Topology, metadata: {name: racks}, spec: {levels: [{nodeLabel: " + rackLabel + "}]}}")
	} else {
		constraint, want = "spec.networkTopology.highestTierAllowed", "1"
		s.UseHyperNodes(t)
		for _, rack := range []string{lure, "whole"} {
			s.loadManifest(fmt.Sprintf("{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {name: %[1]s}, "+
				"spec: {tier: 1, members: [{type: Node, selector: {labelMatch: {matchLabels: {%[2]s: %[1]s}}}}]}}", s.rack(rack), rackLabel))
		}
	}
	s.submitLured("a", annotated(job(2, 2), sameRack))
	must(t, expect("racks", s.waitForRacks("a", 2), "whole"))
	must(t, expect(constraint, field(&s.waitForGangs(2)[0], constraint).String(), want))
	s.expectNoNomination()
}

func TestUrgentGroupPreemptsOneExclusiveGroup(t *testing.T) {
	cluster.FullOnly(t)
	standard.ParallelWithPreemption(t)
	for name, manifest := range map[string]string{
		"gang":    annotated(job(2, 2), exclusiveRack),
		"no gang": strings.Replace(annotated(job(2, 2), exclusiveRack), `gang: "true"`, `gang: "false"`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &site{standard, t, standard.Namespace(t)}
			s.addSlots("one", 2)
			s.addSlots("two", 2)
			s.MakeRoomInQueue(t, map[corev1.ResourceName]string{s.slot(): "9"})
			for _, idle := range []string{"a", "b"} {
				s.submit(idle, manifest)
				s.waitForRacks(idle, 2)
			}
			before := s.WaitForReadyPods(t, s.namespace, 4)
			s.submitWith("priorityClassName: "+s.urgentClass(), "urgent", manifest)
			rack := s.waitForRacks("urgent", 2)

			spared := slices.DeleteFunc(before, func(pod corev1.Pod) bool { return strings.HasPrefix(pod.Spec.NodeName, s.rack(rack)) })
			must(t, expect("pods outside "+rack, len(spared), 2))
			for i, pod := range s.WaitForReadyPods(t, s.namespace, 2, of(spared[0].Labels["app"])) {
				must(t, expect("a pod of the other rack", pod.UID, spared[i].UID))
			}
		})
	}
}

// This is the control of the test above.
func TestUrgentJobPreemptsWithoutMuster(t *testing.T) {
	cluster.FullOnly(t)
	cluster.OneBackendIsEnough(t)
	t.Parallel()
	s := &site{standard, t, standard.PlainNamespace(t)}
	s.addSlots("one", 2)
	s.submit("a", job(2, 2))
	s.waitForRacks("a", 2)
	s.submitWith("priorityClassName: "+s.urgentClass(), "urgent", job(2, 2))
	s.waitForRacks("urgent", 2)
}

func TestNativeGangUsesItsOwnTopologyConstraint(t *testing.T) {
	backend.Only(t, cluster.Native)
	cluster.FullOnly(t)
	t.Parallel()
	const gate = "--feature-gates=TopologyAwareWorkloadScheduling=true"
	c := ownCluster(t, cluster.Options{
		Components: []cluster.Component{controllers, cluster.Scheduler.WithFlags(gate)}, Backend: cluster.Native, APIServerFlags: []string{gate},
	})
	s := &site{c, t, c.Namespace(t)}
	s.addSlots(lure, 1)
	s.addSlots("whole", 2)
	s.submitLured("a", annotated(job(2, 2), sameRack))
	must(t, expect("racks", s.waitForRacks("a", 2), "whole"))
	must(t, expect("the constraint", field(&s.waitForGangs(2)[0], "spec.schedulingConstraints.topology.0.key").String(), rackLabel))
	s.expectNoNomination()
}

func (s *site) expectNoNomination() {
	s.t.Helper()
	for _, pod := range s.waitForRunning(2) {
		must(s.t, expect("the node that Muster nominated", pod.Annotations["muster.dev/nominated-node"], ""))
	}
}
