package defaulting_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/tpu"
)

const (
	torchrun = "containers: [{name: c, image: train, command: [torchrun, train.py]}]"
	script   = "containers: [{name: c, image: train, command: [sh, run.sh]}]"
	onGPUs   = "containers: [{name: c, image: train, resources: {limits: {nvidia.com/gpu: 8}}}]"
	redis    = "containers: [{name: c, image: redis}]"
	onSlice  = "nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 2x4}, " +
		"containers: [{name: c, image: train, resources: {limits: {google.com/tpu: 4}}}]"
)

// replicated is one replicated job. Its pod spec and further fields are YAML.
type replicated struct {
	replicas, pods int
	spec, more     string
}

// jobSet names its replicated jobs a, b and so on.
func jobSet(t failer, framework string, jobs ...replicated) build.Builder {
	t.Helper()
	var text strings.Builder
	for i, job := range jobs {
		fmt.Fprintf(&text, "- {name: %c, replicas: %d, template: {spec: {parallelism: %d, completions: %[3]d, template: {spec: {%s}}}}, %s}\n",
			'a'+i, job.replicas, job.pods, job.spec, job.more)
	}
	list, err := yaml.YAMLToJSON([]byte(text.String()))
	if err != nil {
		t.Fatalf("%v in %s", err, &text)
	}
	return build.New("JobSet").Set("spec.replicatedJobs", string(list)).Annotate(api.AnnotationFramework, framework)
}

// places gives "ID/SIZE@HOST" for each container that has a framework's variables.
func places(pods []*corev1.Pod) string {
	var all []string
	for _, pod := range pods {
		for _, c := range pod.Spec.Containers {
			id, size := variable(c, "PET_NODE_RANK")+variable(c, "JAX_PROCESS_ID"), variable(c, "PET_NNODES")+variable(c, "JAX_NUM_PROCESSES")
			address := strings.TrimPrefix(variable(c, "PET_MASTER_ADDR")+variable(c, "JAX_COORDINATOR_ADDRESS"), "train-")
			if host, _, _ := strings.Cut(strings.TrimSuffix(address, ":8482"), "."); id != "" {
				all = append(all, id+"/"+size+"@"+host)
			}
		}
	}
	return strings.Join(all, " ")
}

func TestWhichRolesOfAJobSetMeet(t *testing.T) {
	const (
		together = "0/3@a-0-0 1/3@a-0-0 2/3@a-0-0"
		apart    = "0/1@localhost 0/2@b-0-0 1/2@b-0-0"
		whenUp   = "dependsOn: [{name: a, status: Ready}]"
	)
	probed := func(probe string) string {
		return strings.Replace(torchrun, "name: c", "name: c, readinessProbe: "+probe, 1)
	}
	for name, test := range map[string]struct{ leader, workers, order, want string }{
		"both start torchrun":            {torchrun, torchrun, "", together},
		"from different images":          {strings.Replace(torchrun, "train,", "other,", 1), torchrun, "", together},
		"both give the whole size":       {strings.Replace(torchrun, "train.py", "--nnodes=3", 1), strings.Replace(torchrun, "train.py", "--nnodes=3", 1), "", together},
		"one image and a script":         {script, script, "", together},
		"one image on GPUs":              {onGPUs, onGPUs, "", together},
		"workers wait for the leader":    {torchrun, torchrun, whenUp, together},
		"for its port":                   {probed("{tcpSocket: {port: 29500}}"), torchrun, whenUp, together},
		"for an answer from its program": {probed("{httpGet: {port: 80}}"), torchrun, whenUp, apart},
		"for its end":                    {torchrun, torchrun, "dependsOn: [{name: a, status: Complete}]", apart},
		"a helper beside torchrun":       {script, torchrun, "", apart},
		"a helper beside GPUs":           {script, onGPUs, "", apart},
		"a helper of another image":      {redis, script, "", apart},
		"a standalone torchrun":          {strings.Replace(torchrun, "train.py", "--standalone", 1), torchrun, "", apart},
		"a size of its own by a flag":    {torchrun, strings.Replace(torchrun, "train.py", `--nnodes, "1:2"`, 1), "", apart},
		"a size of its own in env":       {strings.Replace(torchrun, "name: c", `name: c, env: [{name: PET_NNODES, value: "1"}]`, 1), torchrun, "", apart},
	} {
		b := jobSet(t, "torch", replicated{1, 1, test.leader, ""}, replicated{1, 2, test.workers, test.order})
		equal(t, name, test.want, places(plainPods(t, b)))
	}
	b := jobSet(t, "torch", replicated{1, 1, torchrun, ""}, replicated{1, 2, torchrun, ""})
	equal(t, "leader-ready", together, places(plainPods(t, b.Annotate(api.AnnotationStart, "leader-ready"))))
}

func TestJAXsWorldIsTheMultislice(t *testing.T) {
	pods := plainPods(t, jobSet(t, "jax", replicated{1, 1, script, ""}, replicated{1, 2, onSlice, ""}, replicated{2, 2, onSlice, ""}))
	equal(t, "places", "0/1@localhost 0/6@b-0-0 1/6@b-0-0 2/6@b-0-0 3/6@b-0-0 4/6@b-0-0 5/6@b-0-0", places(pods))
	equal(t, "slices", []string{"", "0", "0", "1", "1", "2", "2"}, variables(pods, tpu.EnvSliceID))

	independent := strings.Replace(onSlice, "name: c", `name: c, env: [{name: MEGASCALE_NUM_SLICES, value: "1"}]`, 1)
	equal(t, "independent slices", "0/2@a-0-0 1/2@a-0-0 0/2@a-1-0 1/2@a-1-0", places(plainPods(t, jobSet(t, "jax", replicated{2, 2, independent, ""}))))
}

func twinContainer(template *corev1.PodTemplateSpec) {
	twin := template.Spec.Containers[0]
	twin.Name = "twin"
	template.Spec.Containers = append(template.Spec.Containers, twin)
}

func TestEachContainerWithChipsIsAProcess(t *testing.T) {
	for _, kind := range build.Kinds() {
		pods := plainPods(t, build.New(kind).TPU("tpu7x", "2x2x2", 2).Template(twinContainer).Annotate(api.AnnotationFramework, "jax"))
		var got []string
		for _, pod := range pods {
			for _, c := range pod.Spec.Containers {
				got = append(got, variable(c, tpu.EnvWorkerID)+"="+variable(c, "JAX_PROCESS_ID")+"/"+variable(c, "JAX_NUM_PROCESSES"))
			}
		}
		equal(t, kind, []string{"0=0/4", "1=1/4", "2=2/4", "3=3/4"}, got)
	}
	alone := build.New("Job").Pods(1).Template(twinContainer).Annotate(api.AnnotationFramework, "jax")
	equal(t, "on one host", "0/2@localhost 1/2@localhost", places(plainPods(t, build.New("Job").Pods(1).TPU("tpu7x", "2x2x1", 2).Template(twinContainer).Annotate(api.AnnotationFramework, "jax"))))
	equal(t, "a sidecar", "0/1@localhost 0/1@localhost", places(plainPods(t, alone)))
	gpus := build.New("Job").Limit("nvidia.com/gpu", "4").Template(twinContainer).Annotate(api.AnnotationFramework, "torch")
	equal(t, "twins on GPUs", "0/4@0 1/4@0 2/4@0 3/4@0", places(plainPods(t, gpus)))
}

func TestContainersOfOneHostHaveTheirOwnMultislicePorts(t *testing.T) {
	b := build.New("JobSet").Groups(2).TPU("tpu7x", "2x2x2", 2).Template(twinContainer).Annotate(api.AnnotationFramework, "jax")
	last := plainPods(t, b)[3].Spec.Containers
	equal(t, "ports", []string{"8081", "8082"}, []string{variable(last[0], "MEGASCALE_PORT"), variable(last[1], "MEGASCALE_PORT")})
	equal(t, "coordinator", "train-worker-0-0.train:8081", variable(last[1], tpu.EnvCoordinatorAddress))
	equal(t, "the last process", "7", variable(last[1], "JAX_PROCESS_ID"))

	last = plainPods(t, b.Container(func(c *corev1.Container) { c.Env = []corev1.EnvVar{{Name: "MEGASCALE_PORT", Value: "8082"}} }))[3].Spec.Containers
	equal(t, "beside the user's", []string{"8081", "train-worker-0-0.train:8082"}, []string{variable(last[1], "MEGASCALE_PORT"), variable(last[1], tpu.EnvCoordinatorAddress)})
}

func TestProcessPortsAvoidJAXsCoordinator(t *testing.T) {
	b := build.New("Job").Pods(1).TPU("tpu-v6e-slice", "2x4", 1).Template(func(t *corev1.PodTemplateSpec) {
		t.Spec.Containers = slices.Repeat(t.Spec.Containers, 8)
		for i := range t.Spec.Containers {
			t.Spec.Containers[i].Name = fmt.Sprint("c", i)
		}
		t.Spec.Containers[7].Env = []corev1.EnvVar{{Name: tpu.EnvProcessPort, Value: "8472"}}
	})
	var ports []string
	for _, c := range plainPods(t, b)[0].Spec.Containers {
		ports = append(ports, variable(c, tpu.EnvProcessPort))
	}
	equal(t, "ports", "8471 8473 8474 8475 8477 8478 8479 8472", strings.Join(ports, " "))
}

func TestALeaderWithoutChipsIsNoJAXProcess(t *testing.T) {
	for kind, first := range map[string]string{"MPIJob": "worker-0", "TFJob": "worker-0", "LeaderWorkerSet": "0-1"} {
		b := build.New(kind).Pods(3).TPU("tpu-v5p-slice", "2x2x2", 4).Annotate(api.AnnotationFramework, "jax").Leader(func(t *corev1.PodTemplateSpec) {
			t.Spec.NodeSelector, t.Spec.Containers[0].Resources.Limits = nil, nil
		})
		equal(t, kind, "0/2@"+first+" 1/2@"+first, places(plainPods(t, b)))
	}
}

// However roles are mixed, no process waits for one that does not come.
func TestEveryWorldIsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		jobs := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) replicated {
			return replicated{
				replicas: rapid.IntRange(0, 2).Draw(t, "replicas"), pods: rapid.IntRange(0, 3).Draw(t, "pods"),
				spec: rapid.SampledFrom([]string{torchrun, script, onGPUs, redis, onSlice}).Draw(t, "spec"),
			}
		}), 1, 5).Draw(t, "jobs")
		b := jobSet(t, rapid.SampledFrom([]string{"torch", "jax"}).Draw(t, "framework"), jobs...)
		worlds := map[string][]string{}
		for _, pod := range podsOf(t, create(t, b, defaultsOf(""))) {
			own := strings.TrimPrefix(pod.Spec.Hostname, "train-")
			place, leader, _ := strings.Cut(strings.Replace(places([]*corev1.Pod{pod}), "localhost", own, 1), "@")
			if strings.HasPrefix(place, "0/") != (leader == own) {
				t.Fatalf("%s is %s, and calls %s", own, place, leader)
			}
			worlds[leader] = append(worlds[leader], place)
		}
		for leader, world := range worlds {
			for id, place := range world {
				if place != strconv.Itoa(id)+"/"+strconv.Itoa(len(world)) {
					t.Fatalf("%s leads %v", leader, world)
				}
			}
		}
	})
}
