package defaulting_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload/kinds"
)

func plainPods(t *testing.T, b build.Builder) []*corev1.Pod {
	t.Helper()
	return podsOf(t, create(t, b, defaultsOf("")))
}

func labels(pods []*corev1.Pod, key string) (values []string) {
	for _, pod := range pods {
		values = append(values, pod.Labels[key])
	}
	return values
}

func distinct(values []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values))))
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestEveryKindGetsLabelsRanksAndALeader(t *testing.T) {
	for kind, leader := range map[string]string{
		"Job": "train-0.muster-", "CronJob": "train-00000000-0.muster-", "JobSet": "train-worker-0-0.train", "LeaderWorkerSet": "train-0.train",
		"MPIJob": "train-launcher.train", "MPIJobV1": "train-launcher.muster-", "PyTorchJob": "train-master-0", "TFJob": "train-chief-0",
		"XGBoostJob": "train-master-0", "PaddleJob": "train-master-0", "JAXJob": "train-worker-0",
	} {
		t.Run(kind, func(t *testing.T) {
			b := build.New(kind).Pods(3).Annotate(api.AnnotationFramework, "jax").Annotate(api.AnnotationGang, "true")
			pods := podsOf(t, create(t, b, defaultsOf("gang: {backend: scheduler-plugins}")))
			ranks := []string{"0", "1", "2"}
			equal(t, "ranks", ranks, labels(pods, api.LabelRank))
			equal(t, api.EnvRank, ranks, variables(pods, api.EnvRank))
			equal(t, "JAX_PROCESS_ID", ranks, variables(pods, "JAX_PROCESS_ID"))
			equal(t, "groups", 1, distinct(labels(pods, api.LabelGroup)))
			equal(t, "gangs", 1, distinct(labels(pods, api.LabelPodGroup)))
			last := pods[2]
			equal(t, "labels", []string{"true", b.Kind().Kind, "train", "worker", last.Labels[api.LabelPodGroup]}, []string{
				last.Labels[api.LabelManaged], last.Labels[api.LabelKind], last.Labels[api.LabelWorkload], last.Labels[api.LabelRole], last.Labels["scheduling.x-k8s.io/pod-group"],
			})
			address := variable(last.Spec.Containers[0], api.EnvLeaderAddress)
			if !strings.HasPrefix(address, leader) {
				t.Errorf("the leader is %q, want %q", address, leader)
			}
			equal(t, "coordinator", address+":8482", variable(last.Spec.Containers[0], "JAX_COORDINATOR_ADDRESS"))
		})
	}
}

func TestPodsWithoutPeersGetNoVariables(t *testing.T) {
	for name, b := range map[string]build.Builder{
		"no index":       build.New("Job"),
		"one pod":        build.New("JobSet").Pods(1),
		"a leader alone": build.New("LeaderWorkerSet").Pods(1),
	} {
		equal(t, name, "", variables(plainPods(t, b), api.EnvRank)[0])
	}
	queue := plainPods(t, build.New("Job").Set("spec.completionMode", `"Indexed"`).Set("spec.completions", "100"))
	equal(t, "a work queue's ranks", []string{"0", "1"}, variables(queue, api.EnvRank))
	equal(t, "a work queue's subdomain", "", queue[0].Spec.Subdomain)
}

func TestTorchRanksCountThroughAReplicatedJob(t *testing.T) {
	pods := plainPods(t, build.New("JobSet").Groups(2).Limit("nvidia.com/gpu", "8").Annotate(api.AnnotationFramework, "torch"))
	equal(t, "ranks", []string{"0", "1", "2", "3"}, variables(pods, "PET_NODE_RANK"))
	for name, want := range map[string]string{"PET_NNODES": "4", "PET_MASTER_ADDR": "train-worker-0-0.train", "PET_MASTER_PORT": "29500", "PET_NPROC_PER_NODE": "8"} {
		equal(t, name, slices.Repeat([]string{want}, 4), variables(pods, name))
	}
	single := plainPods(t, build.New("JobSet").Groups(2).Pods(1).Annotate(api.AnnotationFramework, "torch"))
	equal(t, "ranks of one-pod Jobs", []string{"0", "1"}, variables(single, "PET_NODE_RANK"))
	equal(t, "their master", "train-worker-0-0.train", variables(single, "PET_MASTER_ADDR")[1])
}

func TestTheOperatorsOwnRendezvousIsLeftAlone(t *testing.T) {
	b := build.New("PyTorchJob").Annotate(api.AnnotationFramework, "torch")
	equal(t, "with a master", "", variables(plainPods(t, b), "PET_MASTER_ADDR")[0])
	equal(t, "without one", "train-worker-0", variables(plainPods(t, b.Pods(3).Set("spec.pytorchReplicaSpecs.Master", "null")), "PET_MASTER_ADDR")[1])
}

func TestEveryGenerationGetsItsWorkers(t *testing.T) {
	for _, generation := range tpu.Generations() {
		topology := map[int]string{2: "8x8", 3: "4x4x4"}[generation.Dimensions]
		for _, kind := range slices.DeleteFunc(build.Kinds(), func(kind string) bool { return kind == "LeaderWorkerSet" }) {
			pods := plainPods(t, build.New(kind).Pods(16).TPU(generation.Accelerators[0], topology, 4))
			var ids, hosts []string
			for i, pod := range pods {
				ids, hosts = append(ids, fmt.Sprint(i)), append(hosts, pod.Spec.Hostname+"."+pod.Spec.Subdomain)
			}
			what := generation.Name + " " + kind
			equal(t, what+" ids", ids, variables(pods, tpu.EnvWorkerID))
			equal(t, what+" hosts", slices.Repeat([]string{strings.Join(hosts, ",")}, 16), variables(pods, tpu.EnvWorkerHostnames))
			equal(t, what+" annotations", []string{generation.Accelerators[0] + "/" + topology, "16"}, []string{pods[0].Annotations[api.AnnotationTPUSlice], pods[0].Annotations[api.AnnotationTPUHosts]})
		}
	}
}

func twoTPUContainers(template *corev1.PodTemplateSpec) {
	second := template.Spec.Containers[0]
	second.Name, second.Env = "second", []corev1.EnvVar{{Name: tpu.EnvProcessPort, Value: "9000"}}
	template.Spec.Containers = append(template.Spec.Containers, corev1.Container{Name: "logs", Image: "logs"}, second)
}

func TestEachTPUContainerIsAWorker(t *testing.T) {
	containers := plainPods(t, build.New("JobSet").TPU("tpu7x", "2x2x2", 2).Template(twoTPUContainers))[1].Spec.Containers
	equal(t, "ids", []string{"2", "", "3"}, []string{variable(containers[0], tpu.EnvWorkerID), variable(containers[1], tpu.EnvWorkerID), variable(containers[2], tpu.EnvWorkerID)})
	equal(t, "addresses", "train-worker-0-0.train:8471,train-worker-0-0.train:9000,train-worker-0-1.train:8471,train-worker-0-1.train:9000", variable(containers[2], tpu.EnvProcessAddresses))

	single := plainPods(t, build.New("Job").Pods(1).TPU("tpu7x", "2x2x1", 2).Template(twoTPUContainers))
	equal(t, "on one host", []string{"localhost:8471,localhost:9000"}, variables(single, tpu.EnvProcessAddresses))
}

func TestALeaderWithoutChipsIsNoWorker(t *testing.T) {
	pods := plainPods(t, build.New("MPIJob").Pods(3).TPU("tpu-v5p-slice", "2x2x2", 4).Leader(func(t *corev1.PodTemplateSpec) {
		t.Spec.NodeSelector, t.Spec.Containers[0].Resources.Limits = nil, nil
	}))
	equal(t, "ids", []string{"", "0", "1"}, variables(pods, tpu.EnvWorkerID))
	if pods[0].Spec.Affinity != nil || pods[1].Spec.Affinity == nil {
		t.Error("only the pods with chips should be held to the slice's node pool")
	}
}

func TestMultislice(t *testing.T) {
	b := build.New("JobSet").Groups(3).TPU("tpu-v6e-slice", "2x4", 4)
	pods := plainPods(t, b)
	equal(t, "slice ids", []string{"0", "0", "1", "1", "2", "2"}, variables(pods, tpu.EnvSliceID))
	equal(t, "slices", "3", variables(pods, tpu.EnvNumSlices)[5])
	equal(t, "coordinator", "train-worker-0-0.train", variables(pods, tpu.EnvCoordinatorAddress)[5])
	equal(t, "names", 3, distinct(variables(pods, tpu.EnvName)))
	equal(t, "one slice", "", variables(plainPods(t, b.Groups(1)), tpu.EnvNumSlices)[0])
	equal(t, "single-host slices", "", variables(plainPods(t, b.Pods(1).TPU("tpu-v6e-slice", "2x4", 8)), tpu.EnvNumSlices)[0])
}

func TestTheUsersOwnTPUVariablesTurnOursOff(t *testing.T) {
	for own, absent := range map[string]string{tpu.EnvWorkerID: tpu.EnvName, tpu.EnvWorkerHostnames: tpu.EnvWorkerID, tpu.EnvNumSlices: tpu.EnvSliceID} {
		b := build.New("JobSet").Groups(2).TPU("tpu-v6e-slice", "2x4", 4).Container(func(c *corev1.Container) { c.Env = []corev1.EnvVar{{Name: own, Value: "1"}} })
		equal(t, absent+" beside "+own, "", variables(plainPods(t, b), absent)[0])
	}
}

func TestTheLargestSlice(t *testing.T) {
	w := create(t, build.New("JobSet").Pods(2304).TPU("tpu7x", "16x24x24", 4), defaultsOf(""))
	last := admit(t, w.Pod(w.Roles[0].Last())).Spec.Containers[0]
	equal(t, "id", "2303", variable(last, tpu.EnvWorkerID))
	equal(t, "hosts", 2304, distinct(strings.Split(variable(last, tpu.EnvWorkerHostnames), ",")))
}

func TestPlacement(t *testing.T) {
	slice := build.New("JobSet").TPU("tpu-v6e-slice", "2x4", 4)
	annotated := func(key, value string) build.Builder {
		return slice.Template(func(t *corev1.PodTemplateSpec) { t.Annotations = map[string]string{key: value} })
	}
	near := func(term string) build.Builder {
		return slice.Set("spec.replicatedJobs.worker.template.spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution", `[{"topologyKey":"mine",`+term+`}]`)
	}
	for name, test := range map[string]struct {
		workload         build.Builder
		attracts, repels []string
	}{
		"same":                                {workload: build.New("TFJob").Annotate(api.AnnotationSameTopology, "zone"), attracts: []string{"zone"}},
		"exclusive":                           {workload: build.New("Job").Annotate(api.AnnotationExclusiveTopology, "rack"), attracts: []string{"rack"}, repels: []string{"rack"}},
		"a slice":                             {workload: slice, attracts: []string{tpu.NodePoolLabel}, repels: []string{tpu.NodePoolLabel}},
		"a single host":                       {workload: slice.Pods(1).TPU("tpu-v6e-slice", "2x4", 8)},
		"upstream's own":                      {workload: slice.Annotate("alpha.jobset.sigs.k8s.io/exclusive-topology", "rack").Annotate(api.AnnotationSameTopology, "zone")},
		"Kueue's":                             {workload: annotated("kueue.x-k8s.io/podset-required-topology", "rack")},
		"dynamic slicing":                     {workload: annotated(tpu.SliceTopologyAnnotation, "2x4")},
		"beside a term for its own pods":      {workload: near(`"labelSelector":{}`), attracts: []string{"mine", tpu.NodePoolLabel}, repels: []string{tpu.NodePoolLabel}},
		"beside a term for other pods":        {workload: near(`"labelSelector":{"matchLabels":{"app":"cache"}}`), attracts: []string{"mine"}, repels: []string{tpu.NodePoolLabel}},
		"beside a term for another namespace": {workload: near(`"labelSelector":{},"namespaces":["data"]`), attracts: []string{"mine"}, repels: []string{tpu.NodePoolLabel}},
	} {
		var attracts, repels []string
		if affinity := plainPods(t, test.workload)[0].Spec.Affinity; affinity != nil {
			for _, term := range affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
				attracts = append(attracts, term.TopologyKey)
			}
			if affinity.PodAntiAffinity != nil {
				repels = append(repels, affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0].TopologyKey)
			}
		}
		equal(t, name, [][]string{test.attracts, test.repels}, [][]string{attracts, repels})
	}
}

func TestADefaultForALostNodeBeatsTheAPIServersAndNotTheUsers(t *testing.T) {
	lost := func(seconds int64) corev1.Toleration {
		return corev1.Toleration{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: &seconds}
	}
	defaults := &v1alpha1.Defaults{Pod: v1alpha1.PodDefaults{Tolerations: []corev1.Toleration{lost(3600)}}}
	for _, kind := range build.Kinds() {
		w := create(t, build.New(kind), defaults)
		pod := w.Pod(w.Roles[0].First())
		pod.Spec.Tolerations = []corev1.Toleration{lost(300)}
		equal(t, kind, []corev1.Toleration{lost(3600), lost(300)}, admit(t, admit(t, pod)).Spec.Tolerations)

		own := build.New(kind).Template(func(t *corev1.PodTemplateSpec) { t.Spec.Tolerations = []corev1.Toleration{lost(300)} })
		equal(t, kind+" with its own", []corev1.Toleration{lost(300)}, podsOf(t, create(t, own, defaults))[0].Spec.Tolerations)
	}
}

func TestEachSubgroupIsASlice(t *testing.T) {
	b := build.New("LeaderWorkerSet").Pods(4).TPU("tpu-v6e-slice", "2x4", 4).Set("spec.leaderWorkerTemplate.subGroupPolicy.subGroupSize", "2")
	slice := labels(plainPods(t, b), api.LabelSlice)
	if slice[0] != slice[1] || slice[1] == slice[2] || slice[2] != slice[3] {
		t.Errorf("the slices are %v, want two pairs", slice)
	}
}

func TestOnlyTheLeaderIsNotGated(t *testing.T) {
	for _, kind := range []string{"Job", "JobSet", "MPIJob", "PyTorchJob"} {
		b := build.New(kind).Pods(3).Annotate(api.AnnotationStart, "leader-ready").Annotate(api.AnnotationGang, "true")
		pods := podsOf(t, create(t, b, defaultsOf("gang: {backend: volcano}")))
		equal(t, kind+" gates", []int{0, 1, 1}, []int{len(pods[0].Spec.SchedulingGates), len(pods[1].Spec.SchedulingGates), len(pods[2].Spec.SchedulingGates)})
		if gangs := labels(pods, api.LabelPodGroup); gangs[0] == gangs[1] || gangs[1] != gangs[2] {
			t.Errorf("%s: the gangs are %v, want the leader apart", kind, gangs)
		}
	}
}

func TestAnOperatorsOwnGangIsLeftAlone(t *testing.T) {
	w := create(t, build.New("PyTorchJob"), defaultsOf("gang: {backend: scheduler-plugins}"))
	pod := w.Pod(w.Roles[0].First())
	pod.Labels["scheduling.x-k8s.io/pod-group"] = "train"
	admit(t, pod)
	equal(t, "gangs", []string{"train", ""}, []string{pod.Labels["scheduling.x-k8s.io/pod-group"], pod.Labels[api.LabelPodGroup]})
}

func TestListDefaults(t *testing.T) {
	b := build.New("JobSet").Limit("nvidia.com/gpu", "2").Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers = []corev1.Container{{Name: "own", Image: "own"}}
		t.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "A", Value: "mine"}}
		t.Spec.Tolerations = []corev1.Toleration{{Key: "spot", Value: "mine"}}
	})
	spec := podsOf(t, create(t, b, defaultsOf(`
pod: {sharedMemory: true, tolerations: [{key: spot, operator: Exists}, {key: gpu, operator: Exists}], initContainers: [{name: fetch, image: git}]}
container: {env: [{name: A, value: theirs}, {name: B, value: theirs}]}`)))[0].Spec
	equal(t, "variables", []corev1.EnvVar{
		{Name: api.EnvRank, Value: "0"}, {Name: api.EnvLeaderAddress, Value: "train-worker-0-0.train"}, {Name: "B", Value: "theirs"}, {Name: "A", Value: "mine"},
	}, spec.Containers[0].Env)
	equal(t, "tolerations", []corev1.Toleration{{Key: "spot", Value: "mine"}, {Key: "gpu", Operator: corev1.TolerationOpExists}}, spec.Tolerations)
	equal(t, "first init container", "fetch", spec.InitContainers[0].Name)
	equal(t, "shared memory", []corev1.VolumeMount{{Name: "muster-shm", MountPath: "/dev/shm"}}, spec.Containers[0].VolumeMounts)
}

// FuzzPod covers plans that Muster did not write, which anyone who can create a pod can send.
func FuzzPod(f *testing.F) {
	w := create(f, build.New("JobSet").Groups(2).TPU("tpu-v6e-slice", "2x4", 4).Annotate(api.AnnotationFramework, "torch"), defaultsOf("gang: {backend: kai}"))
	written := w.Roles[0].Template.Annotations[api.AnnotationPlan]
	for _, seed := range []string{written, "", "{}", "null", `{"v":1,"kind":"Job"}`, strings.ReplaceAll(written, `"pods":2`, `"pods":9000000000000`), strings.ReplaceAll(written, "[8471]", "[]")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, plan string) {
		pod := w.Pod(w.Roles[0].Last())
		pod.Annotations[api.AnnotationPlan] = plan
		before := jsondoc.Marshal(pod)
		result, err := defaulting.Pod(pod, kinds.Builtin())
		if err != nil && len(result.Patch) > 0 {
			t.Errorf("a pod is patched in spite of %v", err)
		}
		patched(t, before, result.Patch)
	})
}
