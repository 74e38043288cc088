package reconciler

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

const (
	coscheduling = "scheduler-plugins"
	leaderReady  = "muster.dev/start: leader-ready"
)

func TestGangSizes(t *testing.T) {
	for name, test := range map[string]struct {
		manifest string
		want     []int32
	}{
		"a Job that asks":                  {job("", jobSpec(4, 4)), []int32{4}},
		"a Job that does not":              {manifest("batch/v1", "Job", "", jobSpec(4, 4)), nil},
		"a Job without indexes":            {job("", "parallelism: 3, template: $POD"), []int32{3}},
		"fewer completions than pods":      {job("", jobSpec(4, 2)), []int32{2}},
		"all Jobs of a JobSet":             {jobSet("", 3, jobSpec(2, 2)), []int32{6}},
		"each group of an LWS":             {leaderWorkerSet(2, 3), []int32{3, 3}},
		"an LWS of leaders alone":          {leaderWorkerSet(2, 1), []int32{1, 1}},
		"a launcher and its workers":       {mpiJob(3, ""), []int32{4}},
		"not a launcher that waits":        {mpiJob(3, "launcherCreationPolicy: WaitForWorkersReady"), []int32{3}},
		"min-available":                    {job(`muster.dev/min-available: "2"`, jobSpec(4, 4)), []int32{2}},
		"the kind's own minimum":           {pyTorchJob("", 3, "runPolicy: {schedulingPolicy: {minAvailable: 3}}"), []int32{3}},
		"no minimum above the pods":        {pyTorchJob("", 3, "runPolicy: {schedulingPolicy: {minAvailable: 9}}"), []int32{4}},
		"gated pods apart":                 {pyTorchJob(leaderReady, 3, ""), []int32{1, 3}},
		"gated pods of all groups":         {jobSet(leaderReady, 2, jobSpec(3, 3)), []int32{2, 4}},
		"the leader counts in the minimum": {pyTorchJob(leaderReady+`, muster.dev/min-available: "3"`, 5, ""), []int32{1, 2}},
		"no pod with a gate of the user's": {job("", "parallelism: 3, template: {spec: {schedulingGates: [{name: example.com/data}], containers: [{name: main}]}}"), []int32{1}},
		"pods with a gate of Kueue's":      {job("", "parallelism: 3, template: {spec: {schedulingGates: [{name: kueue.x-k8s.io/topology}], containers: [{name: main}]}}"), []int32{3}},
		"no role of another scheduler": {
			strings.Replace(pyTorchJob("", 3, ""), "{spec: {", "{spec: {schedulerName: other, ", 1), []int32{3},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, coscheduling)
			pods := w.run(test.manifest)
			w.expectGangs(test.want...)

			var stored, rendered []string
			for _, p := range []*dependent{w.podGroups(), services} {
				for _, o := range w.made(p) {
					stored = append(stored, fmt.Sprint(o.Name, w.get(p.resource, o.Name).Object["spec"]))
				}
			}
			for _, o := range w.preview(pods).Objects() {
				rendered = append(rendered, fmt.Sprint(o.GetName(), parse(string(must(json.Marshal(o)))).Object["spec"]))
			}
			expectEqual(t, "what Objects returns", stored, rendered)
		})
	}
}

func (w *world) preview(pods []*corev1.Pod) *Preview {
	predicted := predict.Of(w.workload, facts.PodDefaults{})
	predicted.Kinds = w.kinds
	p := NewPreview(predicted)
	for _, pod := range pods {
		p.Add(pod)
	}
	return p
}

func TestRunOfACronJobOwnsItsObjects(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.submit(manifest("batch/v1", "CronJob", `muster.dev/gang: "true"`, "jobTemplate: {spec: {"+jobSpec(2, 2)+"}}"))
	pods := w.createPods()
	run := pods[0].OwnerReferences[0]
	w.edit(`{spec: {suspend: true, jobTemplate: {spec: {parallelism: 5, completions: 5}}}}`)
	w.key = key{jobKind, namespace, run.Name}

	w.expectGangs(2)
	expectEqual(t, "owner", run.UID, w.made(w.podGroups())[0].controller.UID)
	expectEqual(t, "rendered owner", run.Name, w.preview(pods).Objects()[0].GetOwnerReferences()[0].Name)
}

func TestPodGroupHasWhatTheSchedulerWillCharge(t *testing.T) {
	w := newWorld(t, "volcano")
	w.defaults.Queue.Name = "research"
	w.defaults.Pod.InitContainers = []corev1.Container{{
		Name: "agent", Image: "agent", RestartPolicy: new(corev1.ContainerRestartPolicyAlways),
		Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse("1Gi")}},
	}}
	w.known.Priorities = []*schedulingv1.PriorityClass{{ObjectMeta: metav1.ObjectMeta{Name: "high"}, Value: 10}}
	w.known.Runtimes = []*nodev1.RuntimeClass{{
		ObjectMeta: metav1.ObjectMeta{Name: "sandbox"}, Overhead: &nodev1.Overhead{PodFixed: corev1.ResourceList{"cpu": resource.MustParse("250m")}},
	}}
	w.run(manifest("kubeflow.org/v1", "TFJob", `muster.dev/min-available: "4"`, `tfReplicaSpecs: {
		Chief: {template: $POD},
		Worker: {replicas: 5, template: {spec: {containers: [{name: main, resources: {requests: {cpu: 2}, limits: {nvidia.com/gpu: 8}}}]}}},
		PS: {replicas: 2, template: {spec: {priorityClassName: high, runtimeClassName: sandbox,
			initContainers: [{name: load, resources: {requests: {cpu: 4}}}], containers: [{name: main, resources: {requests: {cpu: 1}}}]}}}}`))
	w.settle()
	expectEqual(t, "spec",
		`{"minMember":4,"minTaskMember":{"chief":1,"ps":2,"worker":1},"queue":"research","priorityClassName":"high",`+
			`"minResources":{"cpu":"11500m","memory":"4Gi","nvidia.com/gpu":"8"}}`,
		string(w.made(w.podGroups())[0].spec))
}

func TestSchedulingPolicyWins(t *testing.T) {
	const policy = "runPolicy: {schedulingPolicy: {queue: mine, priorityClass: urgent, scheduleTimeoutSeconds: 7, minResources: {cpu: 9}}}"
	for backend, want := range map[string]string{
		coscheduling: `{"minMember":3,"minResources":{"cpu":"9"},"scheduleTimeoutSeconds":7}`,
		"kai":        `{"minMember":3,"queue":"mine","priorityClassName":"urgent","subGroups":[{"name":"launcher","minMember":1},{"name":"worker","minMember":2}]}`,
	} {
		w := newWorld(t, backend)
		w.defaults.Gang.TimeoutSeconds, w.defaults.Queue.Name = new(int32(60)), "research"
		w.run(mpiJob(2, policy))
		w.settle()
		expectEqual(t, backend, want, string(w.made(w.podGroups())[0].spec))
	}
}

func TestMinimumFollowsSuccessWhereTheSchedulerStopsCounting(t *testing.T) {
	for backend, want := range map[string]int32{coscheduling: 2, "kai": 2, "volcano": 4} {
		t.Run(backend, func(t *testing.T) {
			w := newWorld(t, backend)
			pods := w.run(pyTorchJob("", 3, ""))
			w.expectGangs(4)
			w.change(succeed, pods[2:]...)
			w.expectGangs(want)
		})
	}
}

func TestJobStatusTellsWhatIsLeft(t *testing.T) {
	for name, test := range map[string]struct {
		spec, status string
		want         int32
	}{
		"a full wave is left":    {jobSpec(4, 10), `{succeeded: 6, completedIndexes: "0-5"}`, 4},
		"the last wave is short": {jobSpec(4, 10), `{succeeded: 8, completedIndexes: "0-7"}`, 2},
		"failed indexes":         {jobSpec(6, 6), `{succeeded: 1, completedIndexes: "1", failedIndexes: "0,3-4"}`, 2},
		"a work queue drains":    {"parallelism: 4, template: $POD", `{succeeded: 1, failed: 1, active: 2}`, 2},
	} {
		for _, backend := range []string{coscheduling, "volcano"} { // No finished pod is there to be counted.
			t.Run(name+"/"+backend, func(t *testing.T) {
				w := newWorld(t, backend)
				w.run(job("", test.spec))
				w.edit("{status: " + test.status + "}")
				w.expectGangs(test.want)
			})
		}
	}
}

func TestChildJobThatHasCompletedIsNotCounted(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(jobSet("", 2, jobSpec(3, 3)))
	w.expectGangs(6)
	w.patch(jobKind.GroupVersionResource(), "train-workers-0", `{status: {succeeded: 3, conditions: [{type: Complete, status: "True"}]}}`)
	w.deletePods(pods[:3]...)
	w.expectGangs(3)
}

func TestFailedPodThatIsNeverReplacedStopsCounting(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(pyTorchJob("", 3, ""))
	w.change(fail, pods[3])
	w.expectGangs(4)
	expectEqual(t, "next pass", abandonedAfter, w.revisit)

	w.time.SetTime(w.time.Now().Add(abandonedAfter))
	utilruntime.Must(w.pass())
	expectEqual(t, "minimum", 3, w.made(w.podGroups())[0].gang.Min)
}

func TestRunningGangGrowsOnlyOnceItsNewPodsArePlaced(t *testing.T) {
	w := newWorld(t, "kai")
	w.change(bind, w.run(pyTorchJob("", 1, ""))...)
	w.expectGangs(2)
	w.edit(`{spec: {pytorchReplicaSpecs: {Worker: {replicas: 2}}}}`)
	added := w.createPod(w.workload.Roles[1].Last())
	w.expectGangs(2)
	w.change(bind, added)
	w.expectGangs(3)
	w.edit(`{spec: {pytorchReplicaSpecs: {Worker: {replicas: 1}}}}`)
	w.expectGangs(2)
}

func TestGrowthMovesNoMinimumBetweenRoles(t *testing.T) {
	for _, backend := range []string{"kai", "volcano"} {
		w := newWorld(t, backend)
		w.change(bind, w.run(manifest("kubeflow.org/v1", "TFJob", "",
			`tfReplicaSpecs: {Chief: {template: $POD}, Worker: {replicas: 2, template: $POD}, PS: {replicas: 2, template: $POD}}`))...)
		w.expectGangs(5)
		w.edit(`{spec: {tfReplicaSpecs: {Worker: {replicas: 4}}}}`)
		w.settle()
		expectEqual(t, backend, map[string]int32{"chief": 1, "worker": 2, "ps": 2}, w.made(w.podGroups())[0].gang.Roles)
	}
}

func TestLargeGangFollowsEachSuccessWhereItWouldBeEvicted(t *testing.T) {
	w := newWorld(t, "kai")
	pods := w.run(pyTorchJob("", 99, ""))
	w.change(bind, pods...)
	w.expectGangs(100)
	w.change(func(p *corev1.Pod) { bind(p); succeed(p) }, pods[1])
	w.expectGangs(99)
}

func TestResourcesThatAPodGroupLeavesOut(t *testing.T) {
	onGPUs := job("", "parallelism: 2, template: {spec: {containers: [{name: main, resources: {limits: {cpu: 1, nvidia.com/gpu: 8}}}]}}")
	for want, arrange := range map[string]func(*world){
		`{"minMember":2,"minResources":{"cpu":"2"}}`: func(w *world) { w.known.Devices = []corev1.ResourceName{"nvidia.com/gpu"} },
		`{"minMember":2}`: func(w *world) { w.defaults.Gang.MinResources = new(false) },
	} {
		w := newWorld(t, coscheduling)
		arrange(w)
		w.run(onGPUs)
		w.settle()
		expectEqual(t, "spec", want, string(w.made(w.podGroups())[0].spec))
	}
}

func TestTheSchedulersOwnSettingsReachThePodGroup(t *testing.T) {
	for _, test := range []struct{ backend, labels, annotations, path, want string }{
		{"kai", "kai.scheduler/node-pool: gpu", "", `metadata.labels.kai\.scheduler/node-pool`, "gpu"},
		{"kai", "kai.scheduler/preemptibility: non-preemptible", "", "spec.preemptibility", "non-preemptible"},
		{"kai", "kai.scheduler/preemptibility: never", "", "spec.preemptibility", ""},
		{"kai", "priorityClassName: build", "", "spec.priorityClassName", "build"},
		{"kai", "", "kai.scheduler/topology: racks, kai.scheduler/topology-required-placement: rack", "spec.topologyConstraint.requiredTopologyLevel", "rack"},
		{"kai", "", "kai.scheduler/topology: racks", "spec.topologyConstraint", ""},
		{"kai", "", "", "spec.stalenessGracePeriod", "15m0s"},
		{"kai", "", "kai.scheduler/staleness-grace-period: 2m", "spec.stalenessGracePeriod", "2m0s"},
		{"volcano", "", `volcano.sh/preemptable: "true"`, `metadata.annotations.volcano\.sh/preemptable`, "true"},
		{"volcano", "", `volcano.sh/network-topology-highest-tier: "2"`, "spec.networkTopology", `{"highestTierAllowed":2,"mode":"hard"}`},
	} {
		w := newWorld(t, test.backend)
		w.run(job("", fmt.Sprintf("parallelism: 2, template: {metadata: {labels: {%s}, annotations: {%s}}, spec: {containers: [{name: main}]}}", test.labels, test.annotations)))
		w.settle()
		stored := must(w.get(w.podGroups().resource, w.made(w.podGroups())[0].Name).MarshalJSON())
		expectEqual(t, test.path, test.want, gjson.GetBytes(stored, test.path).String())
	}
}

func TestWaitingGangGrowsAtOnce(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.run(pyTorchJob("", 1, ""))
	w.expectGangs(2)
	w.edit(`{spec: {pytorchReplicaSpecs: {Worker: {replicas: 4}}}}`)
	w.expectGangs(5)
}

func TestLiveWorkloadOverridesAStalePlan(t *testing.T) {
	t.Run("the leader starts first", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.submit(leaderWorkerSet(1, 3))
		w.edit(`{spec: {startupPolicy: LeaderReady}}`)
		w.createPod(w.workload.Roles[0].First())
		w.expectGangs(1)
	})
	t.Run("the launcher comes last", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.run(mpiJob(2, ""))
		w.edit(`{spec: {launcherCreationPolicy: WaitForWorkersReady}}`)
		w.expectGangs(2)
	})
}

func TestGroupOfAnOlderRevision(t *testing.T) {
	t.Run("keeps its size and requests", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.run(leaderWorkerSet(1, 2))
		w.replace(strings.ReplaceAll(leaderWorkerSet(1, 5), "cpu: 1", "cpu: 64"))
		w.settle()
		expectEqual(t, "spec", `{"minMember":2,"minResources":{"cpu":"2"}}`, string(w.made(w.podGroups())[0].spec))
	})
	t.Run("is recreated with followers by the live size", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.submit(leaderWorkerSet(1, 5))
		w.createPod(w.workload.Roles[0].First())
		w.replace(leaderWorkerSet(1, 2))
		w.expectGangs(2)
		w.replace(leaderWorkerSet(1, 7))
		w.createPod(w.workload.Roles[0].Last())
		w.expectGangs(7)
	})
	t.Run("still starts its leader first", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.run(strings.Replace(leaderWorkerSet(1, 3), "replicas:", "startupPolicy: LeaderReady, replicas:", 1))
		w.replace(leaderWorkerSet(1, 3))
		w.expectGangs(1, 2)
	})
	t.Run("has a PodGroup after gangs were turned off", func(t *testing.T) {
		w := newWorld(t, coscheduling)
		w.run(leaderWorkerSet(1, 3))
		w.replace(strings.Replace(leaderWorkerSet(1, 3), "annotations: {", `annotations: {muster.dev/gang: "false"`, 1))
		w.expectGangs(1)
	})
}

func TestPodsFromBeforeAnEditAreNotWaitedFor(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(pyTorchJob(`muster.dev/gang: "false"`, 3, ""))
	w.replace(pyTorchJob("", 3, ""))
	w.deletePods(pods[3])
	w.createPod(w.workload.Roles[1].Last())
	w.expectGangs(1)
}

func TestOperatorsOwnGangIsLeftAlone(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.submit(pyTorchJob("", 2, ""))
	for at := range w.workload.Positions() {
		w.createPod(at, func(p *corev1.Pod) { p.Labels["scheduling.x-k8s.io/pod-group"] = "train" })
	}
	own := parse(`{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: train}, spec: {minMember: 3}}`)
	own.SetLabels(w.workload.Meta.Labels)
	own.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(w.workload.Meta, w.key.kind.GroupVersionKind)})
	w.store(w.podGroups().resource, own)
	w.expectCalls()
}

// Whatever order the pods of a Job succeed in, a waiting pod's gang asks for no more than will be there with it.
func TestNoGangWaitsForPodsThatWillNotCome(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		parallelism, completions := rapid.IntRange(1, 4).Draw(rt, "parallelism"), rapid.IntRange(1, 7).Draw(rt, "completions")
		w := newWorld(t, rapid.SampledFrom([]string{coscheduling, "kai"}).Draw(rt, "backend"))
		pods := w.run(job(rapid.SampledFrom([]string{"", leaderReady}).Draw(rt, "start"), jobSpec(parallelism, completions)))
		for done, next, completed := 0, len(pods), "1"; len(pods) > 0; done++ {
			w.settle()
			present := map[string]int32{}
			for _, p := range pods {
				present[p.Labels[api.LabelPodGroup]]++
			}
			for _, podGroup := range w.made(w.podGroups()) {
				if count := present[podGroup.Name]; count > 0 && podGroup.gang.Min != count {
					rt.Fatalf("after %d successes, %s has %d pods and a minimum of %d", done, podGroup.Name, count, podGroup.gang.Min)
				}
				delete(present, podGroup.Name)
			}
			if len(present) > 0 {
				rt.Fatalf("no PodGroups for %v", present)
			}

			i := rapid.IntRange(0, len(pods)-1).Draw(rt, "succeeds")
			if pods[i].Labels[api.LabelRank] == "0" {
				completed = "0"
			}
			w.deletePods(pods[i])
			w.edit(fmt.Sprintf("{status: {succeeded: %d, completedIndexes: %q}}", done+1, completed))
			if pods = slices.Delete(pods, i, i+1); next < completions {
				pods = append(pods, w.createPod(workload.Position{Role: w.workload.Roles[0], Index: int64(next)}))
				next++
			}
			w.time.SetTime(w.time.Now().Add(time.Minute))
		}
	})
}
