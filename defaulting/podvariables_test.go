package defaulting_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/tpu"
)

func importing(b build.Builder, prefix string) build.Builder {
	return b.Container(func(c *corev1.Container) {
		c.EnvFrom = []corev1.EnvFromSource{{Prefix: prefix, ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "mine"}}}}
	})
}

func running(b build.Builder, command string) build.Builder {
	return b.Container(func(c *corev1.Container) { c.Command = []string{"sh", "-c", command} })
}

// variableNames leaves out those that LeaderWorkerSet sets.
func variableNames(c corev1.Container) string {
	var names []string
	for _, env := range c.Env {
		if !strings.HasPrefix(env.Name, "LWS_") {
			names = append(names, env.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestAPolicysVariablesGiveWayToEnvFrom(t *testing.T) {
	defaults := defaultsOf("container: {env: [{name: NCCL_DEBUG, value: WARN}, {name: SITE, value: east}], downwardEnv: true}")
	for _, kind := range build.Kinds() {
		for prefix, skipped := range map[string][]string{"": {"NCCL_DEBUG", "SITE", "POD_IP"}, "NCCL_": {"NCCL_DEBUG"}, "SITE": nil, "MY_": nil} {
			w := importing(build.New(kind), prefix).Workload()
			result := defaulting.Create(defaulting.Request{Workload: w}, defaults)
			set := strings.Fields(variableNames(podsOf(t, stored(t, w, result))[1].Spec.Containers[0]))
			lacking := slices.DeleteFunc([]string{"NCCL_DEBUG", "SITE", "POD_IP"}, func(name string) bool { return slices.Contains(set, name) })
			equal(t, kind+" lacks beside "+prefix, strings.Join(skipped, " "), strings.Join(lacking, " "))
			equal(t, kind+" warnings beside "+prefix, len(skipped)*len(w.Roles), len(result.Skipped))
		}
	}
}

func TestMusterSetsOverEnvFromOnlyWhatTheJobNeeds(t *testing.T) {
	set := build.New("JobSet")
	torch, slice := set.Limit("nvidia.com/gpu", "8").Annotate(api.AnnotationFramework, "torch"), set.TPU("tpu-v6e-slice", "2x4", 4)
	for name, test := range map[string]struct {
		workload build.Builder
		want     string
	}{
		"ranks alone":          {set, "MUSTER_RANK"},
		"the leader is called": {running(set, "ping $MUSTER_LEADER_ADDRESS"), "MUSTER_LEADER_ADDRESS MUSTER_RANK"},
		"torch":                {torch, "MUSTER_RANK PET_MASTER_ADDR PET_NNODES PET_NODE_RANK"},
		"torch in one pod":     {torch.Pods(1), "PET_NODE_RANK"},
		"jax":                  {set.Annotate(api.AnnotationFramework, "jax"), "JAX_COORDINATOR_ADDRESS JAX_NUM_PROCESSES JAX_PROCESS_ID MUSTER_RANK"},
		"a slice":              {slice, "MUSTER_RANK TPU_WORKER_HOSTNAMES TPU_WORKER_ID"},
		"shared hosts":         {set.TPU("tpu7x", "2x2x2", 2).Template(twinContainer), "MUSTER_RANK TPU_PROCESS_ADDRESSES TPU_PROCESS_PORT TPU_WORKER_HOSTNAMES TPU_WORKER_ID"},
	} {
		equal(t, name, test.want, variableNames(admit(t, plainPods(t, importing(test.workload, ""))[0]).Spec.Containers[0]))
		equal(t, name+" beside a prefix", plainPods(t, test.workload)[0].Spec.Containers[0].Env, plainPods(t, importing(test.workload, "MY_"))[0].Spec.Containers[0].Env)
	}
}

func TestOnlyAJobThatNeedsNamesGetsAService(t *testing.T) {
	indexed := map[string]string{"Job": "spec.completionMode", "CronJob": "spec.jobTemplate.spec.completionMode"}
	for _, kind := range []string{"Job", "CronJob", "MPIJobV1"} {
		b := build.New(kind)
		if path := indexed[kind]; path != "" {
			b = b.Set(path, `"Indexed"`)
		}
		for name, test := range map[string]struct {
			workload build.Builder
			policy   string
			want     bool
		}{
			"shards":             {workload: running(b, "work $MUSTER_RANK")},
			"a gang":             {workload: b.Annotate(api.AnnotationGang, "true"), want: true},
			"a framework":        {workload: b.Annotate(api.AnnotationFramework, "torch"), want: true},
			"a slice":            {workload: b.TPU("tpu-v6e-slice", "2x4", 4), want: true},
			"a leader first":     {workload: b.Annotate(api.AnnotationStart, "leader-ready"), want: true},
			"the leader's name":  {workload: running(b, "ping $MUSTER_LEADER_ADDRESS"), want: true},
			"a policy that uses": {workload: b, policy: "container: {env: [{name: HEAD, value: $(MUSTER_LEADER_ADDRESS)}]}", want: true},
		} {
			pod := podsOf(t, create(t, test.workload, defaultsOf(test.policy)))[1]
			equal(t, kind+": "+name, []bool{test.want, test.want}, []bool{pod.Spec.Subdomain != "", variable(pod.Spec.Containers[0], api.EnvLeaderAddress) != ""})
			equal(t, kind+": "+name+": rank", "1", variable(pod.Spec.Containers[0], api.EnvRank))
		}
	}
}

// A pod from a refreshed plan must meet those that run.
func TestAnEditKeepsTheFirstFormatsDecisions(t *testing.T) {
	b := importing(build.New("JAXJob").TPU("tpu-v6e-slice", "2x4", 4), "")
	born := strings.NewReplacer(`\"v\":2`, `\"v\":1`, "[8471]", "[8476]", `,\"heedEnvFrom\":true`, "").Replace(string(create(t, b, defaultsOf("")).JSON()))
	w := decode(t, b.Kind(), []byte(born))
	for _, key := range []string{"zone", "rack"} {
		w = update(t, w, edited(t, w, "metadata|annotations|"+api.AnnotationSameTopology, `"`+key+`"`))
		pod := podsOf(t, w)[0]
		equal(t, "the edit", key, pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0].TopologyKey)
		equal(t, "the port", "8476", variable(pod.Spec.Containers[0], tpu.EnvProcessPort))
	}
}
