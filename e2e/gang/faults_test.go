package gang_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

// Each file here is an input that a real scheduler once hung, or started in part. If the folder beside the
// checkout exists, its file of the same name is played too.
var faultDirs = map[string]string{
	"own":    filepath.Join("testdata", "faults"),
	"shared": filepath.Join("..", "..", "..", "shared", "faults", "schedulers"),
}

// fault is a file's workloads, and all else that it holds.
type fault struct{ workloads, setting []*unstructured.Unstructured }

func eachFault(t *testing.T, file string, play func(*testing.T, fault)) {
	t.Helper()
	for source, dir := range faultDirs {
		if _, err := os.Stat(dir); source == "shared" && os.IsNotExist(err) {
			continue
		}
		var f fault
		for _, object := range documents(t, filepath.Join(dir, file)) {
			if podCount(object) > 0 {
				f.workloads = append(f.workloads, object)
			} else {
				f.setting = append(f.setting, object)
			}
		}
		must(t, expect(file+" has a workload", len(f.workloads) > 0, true))
		t.Run(source, func(t *testing.T) { play(t, f) })
	}
}

// podCount counts the pods of the kinds that the files use.
func podCount(workload *unstructured.Unstructured) (pods int) {
	switch spec := field(workload, "spec"); workload.GetKind() {
	case "Job":
		return int(spec.Get("parallelism").Int())
	case "LeaderWorkerSet":
		return int(max(spec.Get("replicas").Int(), 1) * spec.Get("leaderWorkerTemplate.size").Int())
	case "JobSet":
		for _, job := range spec.Get("replicatedJobs").Array() {
			pods += int(max(job.Get("replicas").Int(), 1) * max(job.Get("template.spec.parallelism").Int(), 1))
		}
	}
	return pods
}

func (s *site) waitForAllPods(workload *unstructured.Unstructured) []corev1.Pod {
	s.t.Helper()
	return s.WaitForReadyPods(s.t, s.namespace, podCount(workload), client.MatchingLabels{"muster.dev/workload": workload.GetName()})
}

func jobOrSubgroup(pod corev1.Pod) string {
	return pod.Labels[batchv1.JobNameLabel] + pod.Labels["leaderworkerset.sigs.k8s.io/subgroup-index"]
}

func TestPodsOfOneRoleTakeDifferentDomains(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	eachFault(t, "volcano-task-spec.yaml", func(t *testing.T, f fault) {
		t.Parallel()
		for _, workload := range f.workloads {
			t.Run(workload.GetName(), func(t *testing.T) {
				t.Parallel()
				s := fencedSite(t, standard)
				s.addZones(3, 2)
				s.load(workload)
				zones := s.domains(s.waitForAllPods(workload), corev1.LabelTopologyZone, jobOrSubgroup)
				must(t, expect("zones", sets.New(slices.Collect(maps.Values(zones))...).Len(), podCount(workload)/2))
			})
		}
	})
}

func TestGangFindsTheDomainThatHoldsIt(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	eachFault(t, "same-topology-hang.yaml", func(t *testing.T, f fault) {
		t.Parallel()
		s := fencedSite(t, standard)
		s.load(f.setting...)
		s.load(f.workloads[0])
		must(t, expect("zones", len(s.domains(s.waitForAllPods(f.workloads[0]), corev1.LabelTopologyZone, jobOrSubgroup)), 1))
	})
}

func TestTheSchedulersOwnMinimumHolds(t *testing.T) {
	backend.Only(t, cluster.Volcano, cluster.KAI)
	t.Parallel()
	eachFault(t, "scheduler-minimum.yaml", func(t *testing.T, f fault) {
		t.Parallel()
		s := fencedSite(t, standard)
		workload := f.workloads[slices.IndexFunc(f.workloads, func(w *unstructured.Unstructured) bool { return strings.HasSuffix(w.GetName(), backend.Name) })]
		s.addZones(1, podCount(workload)-1)
		s.load(workload)
		s.waitForRefusal(podCount(workload))
		s.addHost("last", nil, "nvidia.com/gpu", "8")
		s.waitForAllPods(workload)
	})
}

func TestUrgentSlicePreempts(t *testing.T) {
	cluster.FullOnly(t)
	standard.ParallelWithPreemption(t)
	eachFault(t, "tpu-preemption.yaml", func(t *testing.T, f fault) {
		t.Parallel()
		s := fencedSite(t, standard)
		s.MakeRoomInQueue(t, map[corev1.ResourceName]string{"google.com/tpu": "64"})
		s.load(f.setting...)
		for _, workload := range f.workloads {
			s.load(workload)
			s.waitForAllPods(workload)
		}
	})
}

func TestPodWithoutRequestsIsWaitedFor(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	eachFault(t, "volcano-no-requests.yaml", func(t *testing.T, f fault) {
		t.Parallel()
		s, workload := fencedSite(t, standard), f.workloads[0]
		s.addZones(1, 1)
		s.load(workload)
		s.waitForRefusalThatSays("", podCount(workload))

		wanted := map[string]string{}
		for key, value := range field(workload, "@dig:nodeSelector|0").Map() {
			wanted[key] = value.String()
		}
		s.addHost("wanted", wanted, "nvidia.com/gpu", "0")
		s.waitForAllPods(workload)
	})
}

// This test and the next describe the cluster's topology to the scheduler, so they run alone.
func TestTheSchedulersOwnTopologyHolds(t *testing.T) {
	backend.Only(t, cluster.Volcano, cluster.KAI)
	eachFault(t, "lost-extras.yaml", func(t *testing.T, f fault) {
		s, workload := fencedSite(t, standard), f.workloads[0]
		s.addZones(2, 4)
		s.describeZones(2)
		s.load(workload)
		s.domains(s.waitForAllPods(workload), corev1.LabelTopologyZone, jobOrSubgroup)
	})
}

func TestKAISegmentsStayInAZoneEach(t *testing.T) {
	backend.Only(t, cluster.KAI)
	eachFault(t, "kai-segments.yaml", func(t *testing.T, f fault) {
		s, workload := fencedSite(t, standard), f.workloads[0]
		s.addZones(2, 3)
		s.load(f.setting...)
		s.load(workload)
		zones := s.domains(s.waitForAllPods(workload), corev1.LabelTopologyZone, func(pod corev1.Pod) string {
			index, _ := strconv.Atoi(pod.Labels["leaderworkerset.sigs.k8s.io/worker-index"])
			return fmt.Sprint("segment ", index/2)
		})
		must(t, expect("segments", len(zones), 2))
	})
}

// describeZones makes the site's zones the lowest tier of Volcano's network, or a level of KAI's topology "zones".
// On KAI it also gives the default queues the quota that a gang needs to be non-preemptible.
func (s *site) describeZones(zones int) {
	s.t.Helper()
	if s.Backend == cluster.KAI {
		s.loadManifest("{apiVersion: kai.scheduler/v1alpha1, kind: Topology, metadata: {name: zones}, spec: {levels: [{nodeLabel: topology.kubernetes.io/zone}]}}")
		for _, name := range []string{"default-parent-queue", "default-queue"} {
			queue := cluster.Parse(s.t, "{apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: {name: "+name+"}}")[0]
			const quota = `{"spec":{"resources":{"gpu":{"quota":%[1]d},"cpu":{"quota":%[1]d}}}}`
			s.patch(queue, quota, -1)
			s.t.Cleanup(func() { s.patch(queue, quota, 0) })
		}
		return
	}
	s.UseHyperNodes(s.t)
	for i := range zones {
		s.loadManifest(fmt.Sprintf(`
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: %[1]s}
spec: {tier: 1, members: [{type: Node, selector: {labelMatch: {matchLabels: {topology.kubernetes.io/zone: %[1]s}}}}]}`, s.zone(i)))
	}
}
