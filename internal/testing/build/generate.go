package build

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
)

// traits are things that users write, each valid beside any of the others. Most touch what a policy fills in.
var traits = []func(Builder) Builder{
	func(b Builder) Builder { return b.Annotate(api.AnnotationGang, "true") },
	func(b Builder) Builder { return b.Annotate(api.AnnotationQueue, "mine") },
	func(b Builder) Builder { return b.Annotate(api.AnnotationFramework, api.FrameworkTorch) },
	func(b Builder) Builder { return b.Annotate(api.AnnotationExclusiveTopology, "rack") },
	func(b Builder) Builder { return b.Pods(4).TPU("tpu-v6e-slice", "4x4", 4) },
	func(b Builder) Builder { return b.Groups(2) },
	func(b Builder) Builder { return b.Limit("nvidia.com/gpu", "2") },
	func(b Builder) Builder { return b.Limit("cpu", "500m") },
	func(b Builder) Builder { return b.Request("memory", "64Gi") },
	func(b Builder) Builder { return b.Select("pool", "mine") },
	func(b Builder) Builder { return b.Label("kueue.x-k8s.io/queue-name", "mine") },
	func(b Builder) Builder { return b.Set("spec.newerField", `{"kept":[1,2]}`) },
	func(b Builder) Builder {
		return b.Container(func(c *corev1.Container) {
			c.Env, c.ImagePullPolicy = []corev1.EnvVar{{Name: "CLUSTER", Value: "mine"}}, corev1.PullNever
			c.Ports = []corev1.ContainerPort{{Name: "web", ContainerPort: 80, HostPort: 80}}
		})
	},
	func(b Builder) Builder {
		return b.Template(func(t *corev1.PodTemplateSpec) {
			t.Labels = map[string]string{"team": "mine"}
			t.Spec.Tolerations = []corev1.Toleration{{Key: "mine", Operator: corev1.TolerationOpExists}}
			t.Spec.Volumes = []corev1.Volume{{Name: "own", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
			t.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "own", MountPath: "/data/"}}
		})
	},
	func(b Builder) Builder {
		return b.Template(func(t *corev1.PodTemplateSpec) {
			t.Spec.InitContainers = []corev1.Container{{Name: "fetch", Image: "mine"}}
			t.Spec.SchedulerName = "mine"
		})
	},
	func(b Builder) Builder {
		return b.Template(func(t *corev1.PodTemplateSpec) {
			t.Spec.Resources = &corev1.ResourceRequirements{}
			setQuantity(&t.Spec.Resources.Limits, "cpu", "1")
		})
	},
}

// AnyWorkload draws a valid workload of any kind.
func AnyWorkload(t *rapid.T) Builder {
	b := New(rapid.SampledFrom(Kinds()).Draw(t, "kind")).Pods(rapid.IntRange(2, 12).Draw(t, "pods"))
	for _, i := range rapid.SliceOfDistinct(rapid.IntRange(0, len(traits)-1), rapid.ID).Draw(t, "traits") {
		b = traits[i](b)
	}
	return b
}

// policyChoices holds, for each section of a policy, fields that it may set. Many clash with a trait.
var policyChoices = []struct {
	section string
	fields  []string
}{
	{"gang", []string{"backend: volcano", "backend: scheduler-plugins", "backend: native", "timeoutSeconds: 30", "disruptionBudget: true"}},
	{"queue", []string{"name: research", "name: batch", "provider: kueue"}},
	{"job", []string{"backoffLimit: 0", "backoffLimit: 2", "ttlSecondsAfterFinished: 60", "activeDeadlineSeconds: 600"}},
	{"pod", []string{
		"labels: {team: a, tier: b}", "labels: {team: c}", "annotations: {a/b: c}", "restartPolicy: OnFailure",
		"priorityClassName: high", "serviceAccountName: jobs", "enableServiceLinks: false", "sharedMemory: true",
		"tolerations: [{key: gpu, operator: Exists}, {key: mine, value: x}]", "nodeSelector: {pool: shared}", "imagePullSecrets: [{name: pull}]",
		"affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}",
		"volumes: [{name: data, hostPath: {path: /data}}, {name: own, emptyDir: {}}]",
		"initContainers: [{name: fetch, image: git, volumeMounts: [{name: data, mountPath: /data}]}]",
		"initContainers: [{name: main, image: git}, {name: side, image: git, resources: {requests: {cpu: 8}}}]",
	}},
	{"container", []string{
		"imagePullPolicy: Always", "requestsEqualLimits: true", "downwardEnv: true", "env: [{name: CLUSTER, value: east}]",
		"resources: {requests: {cpu: 2}}", "resources: {limits: {memory: 1Gi, cpu: 1}}", "resources: {limits: {nvidia.com/gpu: 1}, requests: {nvidia.com/gpu: 1}}",
		"volumeMounts: [{name: data, mountPath: /data}]", "volumeMounts: [{name: own, mountPath: /etc/mpi}, {name: data, mountPath: /dev/shm}]",
	}},
}

// AnyPolicies draws up to three valid policies that set defaults.
func AnyPolicies(t *rapid.T) []*v1alpha1.WorkloadPolicy {
	policies := make([]*v1alpha1.WorkloadPolicy, rapid.IntRange(0, 3).Draw(t, "policies"))
	key := func(field string) string { return strings.Split(field, ":")[0] }
	for i := range policies {
		lines := []string{rapid.SampledFrom([]string{"priority: 0", "priority: 1"}).Draw(t, "priority")}
		for _, choice := range policyChoices {
			fields := rapid.SliceOfDistinct(rapid.SampledFrom(choice.fields), key).Draw(t, choice.section)
			lines = append(lines, choice.section+": {"+strings.Join(fields, ", ")+"}")
		}
		policies[i] = Policy(string(rune('a'+i)), strings.Join(lines, "\n"))
	}
	return policies
}
