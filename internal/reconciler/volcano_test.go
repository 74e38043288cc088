package reconciler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

const hyperNodeAPI = "topology.volcano.sh/v1alpha1"

// stored settles, and returns a field of the only PodGroup.
func (w *world) stored(path string) string {
	w.settle()
	return gjson.GetBytes(must(w.get(w.podGroups().resource, w.made(w.podGroups())[0].Name).MarshalJSON()), path).String()
}

func TestRoleHasAMinimumOnlyIfAllOfItsPodsNameIt(t *testing.T) {
	const sameRack = "muster.dev/same-topology: rack"
	for manifest, want := range map[string]string{
		pyTorchJob("", 2, ""):              `{"master":1,"worker":2}`,
		pyTorchJob(sameRack, 2, ""):        `{"master":1}`,
		jobSet(sameRack, 2, jobSpec(2, 2)): "",
	} {
		w := newWorld(t, "volcano")
		w.run(manifest)
		expectEqual(t, manifest, want, w.stored("spec.minTaskMember"))
	}
	t.Run("after another webhook", func(t *testing.T) {
		w := newWorld(t, "volcano")
		w.submit(pyTorchJob("", 2, ""))
		for at := range w.workload.Positions() {
			w.createPod(at, func(p *corev1.Pod) { p.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{}} })
		}
		expectEqual(t, "minimums", `{"master":1}`, w.stored("spec.minTaskMember"))
	})
	t.Run("while it grows", func(t *testing.T) {
		w := newWorld(t, "volcano")
		w.change(bind, w.run(pyTorchJob(sameRack, 2, ""))...)
		w.expectGangs(3)
		w.edit(`{spec: {pytorchReplicaSpecs: {Worker: {replicas: 5}}}}`)
		w.expectGangs(3)
	})
}

func TestJobStatesItsMinimumInTheSchedulersWords(t *testing.T) {
	for backend, key := range map[string]string{"volcano": "scheduling.volcano.sh/group-min-member", "kai": "kai.scheduler/batch-min-member"} {
		for annotations, want := range map[string]int32{
			key + `: "3"`: 3, key + `: "9"`: 4, key + `: many`: 1, key + `: "-2"`: 1, key + `: "3", muster.dev/min-available: "2"`: 2,
		} {
			t.Run(annotations, func(t *testing.T) {
				w := newWorld(t, backend)
				w.defaults.Queue.Name = "research"
				w.run(manifest("batch/v1", "Job", annotations, jobSpec(4, 4)))
				w.expectGangs(want)
			})
		}
	}
}

// secondRoleWith is a driver, and two Jobs of three pods with some metadata.
func secondRoleWith(metadata string) string {
	workers := strings.Replace(jobSpec(3, 3), "$POD", strings.Replace(template, "{", "{metadata: {"+metadata+"}, ", 1), 1)
	return manifest("jobset.x-k8s.io/v1alpha2", "JobSet", "", fmt.Sprintf(
		"replicatedJobs: [{name: driver, template: {spec: {%s}}}, {name: workers, replicas: 2, template: {spec: {%s}}}]", jobSpec(1, 1), workers))
}

func TestSettingsOfASecondRole(t *testing.T) {
	w := newWorld(t, "kai")
	w.run(secondRoleWith("labels: {kai.scheduler/preemptibility: non-preemptible}"))
	expectEqual(t, "preemptibility", "non-preemptible", w.stored("spec.preemptibility"))

	w = newWorld(t, "volcano")
	pods := w.run(secondRoleWith(`annotations: {volcano.sh/network-topology-highest-tier: "1"}`))
	expectEqual(t, "the whole gang's topology", "", w.stored("spec.networkTopology"))
	expectEqual(t, "subgroups", `[{"labelSelector":{"matchLabels":{"muster.dev/role":"workers"}},"matchLabelKeys":["muster.dev/group"],`+
		`"name":"workers","networkTopology":{"highestTierAllowed":1,"mode":"hard"},"subGroupSize":3}]`, w.stored("spec.subGroupPolicy"))
	w.change(bind, pods...)
	expectEqual(t, "their size once they run", "1", w.stored("spec.subGroupPolicy.0.subGroupSize"))

	// An older CRD drops the field.
	w.patch(w.podGroups().resource, w.made(w.podGroups())[0].Name, `{spec: {subGroupPolicy: null}}`)
	w.expectCalls()
}

func TestPodGroupsComeFirstOnlyWhereVolcanoRefusesPodsWithout(t *testing.T) {
	for name, test := range map[string]struct {
		manifest string
		want     []int32
	}{
		"Job":        {job("", jobSpec(3, 3)), []int32{3}},
		"JobSet":     {jobSet("", 2, jobSpec(2, 2)), []int32{4}},
		"MPIJob":     {mpiJob(2, ""), []int32{3}},
		"gated pods": {pyTorchJob(leaderReady, 2, ""), []int32{1, 2}},
		"suspended":  {job("", "suspend: true, "+jobSpec(3, 3)), nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "volcano")
			w.submit(test.manifest)
			w.expectGangs()

			w.lack(hyperNodeAPI)
			w.expectGangs(test.want...)
			if len(test.want) > 0 { // The pods name those very PodGroups.
				for _, p := range w.createPods() {
					w.get(w.podGroups().resource, p.Labels[api.LabelPodGroup])
				}
			}
		})
	}
}

func TestPodGroupOfALaterStageHoldsNoResourcesBeforeItsPods(t *testing.T) {
	w := newWorld(t, "volcano")
	w.lack(hyperNodeAPI)
	w.submit(strings.Replace(secondRoleWith(""), "replicas: 2", "dependsOn: [{name: driver, status: Complete}], replicas: 2", 1))
	cpus := func() map[int32]string {
		w.settle()
		found := map[int32]string{}
		for _, podGroup := range w.made(w.podGroups()) {
			found[podGroup.gang.Min] = podGroup.gang.Resources.Cpu().String()
		}
		return found
	}
	expectEqual(t, "CPUs by minimum", map[int32]string{1: "1", 6: "0"}, cpus())
	w.createPods()
	expectEqual(t, "CPUs by minimum", map[int32]string{1: "1", 6: "6"}, cpus())
}

func TestLeadersGetPodGroupsOfTheirStatefulSetsRevision(t *testing.T) {
	w := newWorld(t, "volcano")
	w.lack(hyperNodeAPI)
	w.submit(leaderWorkerSet(2, 3))
	w.expectGangs()
	expectEqual(t, "next pass", childRetry, w.revisit)

	leader := w.workload.Pod(w.workload.Roles[0].First())
	set := parse(fmt.Sprintf("{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: train, uid: set}, spec: {replicas: 2, template: {metadata: %s}}}",
		jsondoc.Marshal(metav1.ObjectMeta{Labels: leader.Labels, Annotations: leader.Annotations})))
	set.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(w.workload.Meta, w.key.kind.GroupVersionKind)})
	w.store(statefulSets, set)
	w.expectGangs(3, 3)
	second := w.createPod(workload.Position{Role: w.workload.Roles[0], Replica: 1})
	expectEqual(t, "the second leader's gang", w.made(w.podGroups())[1].Name, second.Labels[api.LabelPodGroup])

	// Under a partition, a leader comes back at its old revision.
	w.patch(statefulSets, "train", `{spec: {template: {metadata: {labels: {leaderworkerset.sigs.k8s.io/template-revision-hash: later}}}}}`)
	w.deletePods(second)
	w.expectGangs(3, 3, 3, 3)
}
