package validations

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

const examplePolicies = "../../examples/validations/policies"

// A shape gives a workload of any kind the same pods.
type shape func(build.Builder) build.Builder

func inContainer(edit func(*corev1.Container)) shape {
	return func(b build.Builder) build.Builder { return b.Container(edit) }
}

func inPod(edit func(*corev1.PodSpec)) shape {
	return func(b build.Builder) build.Builder {
		return b.Template(func(t *corev1.PodTemplateSpec) { edit(&t.Spec) })
	}
}

func sized(pods int, gpus, cpus, memory string) shape {
	return func(b build.Builder) build.Builder {
		return b.Pods(pods).Limit("nvidia.com/gpu", gpus).Limit("cpu", cpus).Limit("memory", memory)
	}
}

var cases = []struct {
	shape
	refusedBy string
}{
	{sized(8, "8", "96", "1Ti"), ""},
	{inPod(func(p *corev1.PodSpec) { p.PriorityClassName = "batch-low" }), ""},
	{fromHub, "registries/allowed"},
	{inPod(func(p *corev1.PodSpec) { p.InitContainers = []corev1.Container{{Name: "fetch", Image: "busybox:1.37"}} }), "registries/allowed"},
	{inContainer(func(c *corev1.Container) { c.Image = "registry.example.com/train:latest" }), "tags/not-latest"},
	{inPod(func(p *corev1.PodSpec) { p.PriorityClassName = "urgent" }), "priorities/pod-class"},
	{inContainer(func(c *corev1.Container) { c.SecurityContext = &corev1.SecurityContext{Privileged: new(true)} }), "host-access/privileged"},
	{inPod(func(p *corev1.PodSpec) {
		p.Volumes = []corev1.Volume{{Name: "node", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/mnt"}}}}
	}), "host-access/host-path"},
	{sized(2, "4", "1", "1Gi"), "whole-nodes/eight-gpus"},
	{sized(9, "8", "1", "1Gi"), "deadlines/large-jobs"},
	{sized(2, "8", "97", "1Ti"), "proportions/cpu"},
	{sized(2, "8", "96", "1025Gi"), "proportions/memory"},
}

// endless holds the kinds that have no field for a deadline.
var endless = []string{"LeaderWorkerSet", "RayCluster", "RayService", "StatefulSet"}

const rayCluster = `{"headGroupSpec":{"template":$TEMPLATE},"workerGroupSpecs":[{"groupName":"gpu","replicas":$OTHERS,"template":$TEMPLATE}]}`

func manifest(apiVersion, kind, spec string) string {
	return fmt.Sprintf("---\n"+`{"apiVersion":%q,"kind":%q,"metadata":{"name":"$NAME"},"spec":%s}`+"\n", apiVersion, kind, spec)
}

// otherKinds are those that package build does not make. A workload comes last, after what it needs.
var otherKinds = map[string][]string{
	"RayCluster": {manifest("ray.io/v1", "RayCluster", rayCluster)},
	"RayJob":     {manifest("ray.io/v1", "RayJob", `{"entrypoint":"train","shutdownAfterJobFinishes":true,"rayClusterSpec":`+rayCluster+`}`)},
	"RayService": {manifest("ray.io/v1", "RayService", `{"rayClusterConfig":`+rayCluster+`}`)},
	"VolcanoJob": {manifest("batch.volcano.sh/v1alpha1", "Job", `{"tasks":[{"name":"worker","replicas":$PODS,"template":$TEMPLATE}]}`)},
	"StatefulSet": {manifest("apps/v1", "StatefulSet",
		`{"replicas":$PODS,"serviceName":"peers","podManagementPolicy":"Parallel","selector":{"matchLabels":{"app":"train"}},"template":$TEMPLATE}`)},
	"TrainJob": {
		manifest("trainer.kubeflow.org/v1alpha1", "TrainingRuntime", `{"mlPolicy":{"numNodes":1},"template":{"spec":{"replicatedJobs":[{"name":"node","template":`+
			`{"metadata":{"labels":{"trainer.kubeflow.org/trainjob-ancestor-step":"trainer"}},"spec":{"template":$TEMPLATE}}}]}}}`),
		manifest("trainer.kubeflow.org/v1alpha1", "TrainJob", `{"runtimeRef":{"kind":"TrainingRuntime","name":"$NAME"},"trainer":{"numNodes":$PODS}}`),
	},
}

func manifestsOf(kind, name string, of shape) (manifests []string) {
	if otherKinds[kind] == nil {
		return []string{"---\n" + of(build.New(kind).Name(name)).String() + "\n"}
	}
	role := of(build.New("JobSet")).Workload().Roles[0]
	role.Template.Labels, role.Template.Spec.Containers[0].Name = map[string]string{"app": "train"}, "node"
	values := strings.NewReplacer("$NAME", name, "$TEMPLATE", string(jsondoc.Marshal(role.Template)), "$PODS", fmt.Sprint(role.Pods), "$OTHERS", fmt.Sprint(role.Pods-1))
	for _, text := range otherKinds[kind] {
		manifests = append(manifests, values.Replace(text))
	}
	return manifests
}

func TestEachExamplePolicyHoldsOnEveryKind(t *testing.T) {
	ns := c.Namespace(t)
	declareStatefulSet(t, ns)
	documents, err := cluster.ReadManifests(examplePolicies)
	must(t, err)
	for _, document := range documents {
		policy := &v1alpha1.WorkloadPolicy{}
		must(t, jsondoc.Decode(jsondoc.Marshal(document), policy))
		enforce(t, ns, policy)
	}
	kinds := slices.DeleteFunc(build.Kinds(), func(kind string) bool { return kind == "MPIJobV1" })
	for kind := range otherKinds {
		kinds = append(kinds, kind)
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { testExamples(t, ns, kind) })
	}
	// The two MPIJob CRDs share a name, so this test is not parallel.
	c.Uninstall(t, cluster.MPIOperator.CRDsOnly())
	c.Install(t, cluster.MPIJobV1.CRDsOnly())
	t.Run("MPIJobV1", func(t *testing.T) { testExamples(t, ns, "MPIJobV1") })
}

func testExamples(t *testing.T, ns, kind string) {
	var input strings.Builder
	var answers []cluster.Answer
	for i, test := range cases {
		manifests := manifestsOf(kind, fmt.Sprint("case-", i), test.shape)
		input.WriteString(strings.Join(manifests, ""))
		if len(manifests) > 1 {
			c.Create(t, ns, manifests[0]).Must(t)
		}
		answers = append(answers, c.Create(t, ns, manifests[len(manifests)-1], cluster.DryRun))
	}
	offline, _ := check(t, input.String(), "--policy", examplePolicies, "-n", ns, "-")
	if len(offline.Results) != len(cases) {
		t.Fatalf("check reports %+v", offline)
	}
	for i, test := range cases {
		want, found := test.refusedBy, []string{}
		if want == "deadlines/large-jobs" && slices.Contains(endless, kind) {
			want = ""
		}
		for _, f := range offline.Results[i].Findings {
			if f.Severity == report.Error {
				if found = append(found, f.Rule); answers[i].Err == nil || !strings.Contains(answers[i].Err.Error(), f.Field+": "+f.Message) {
					t.Errorf("case %d: check finds %+v, and the cluster says %v", i, f, answers[i].Err)
				}
			}
		}
		if got := refusedBy(answers[i].Err); got != want || joined(found) != want {
			t.Errorf("case %d: the cluster refuses it by %q, and check by %q; want %q", i, got, found, want)
		}
	}
}

// declareStatefulSet applies the webhook rules that the chart derives from the kind.
func declareStatefulSet(t *testing.T, ns string) {
	t.Helper()
	described, err := cluster.ReadManifests(declaredKind)
	must(t, err)
	must(t, c.Apply(t, "", c.Helm("template", "muster", "../../deploy/chart", "--namespace=muster-system",
		"--set-json=extraKinds=["+string(jsondoc.Marshal(described[0].Object["spec"]))+"]",
		"--show-only=templates/webhooks.yaml", "--show-only=templates/rbac-workloads.yaml").Must(t)).Err)
	cluster.WaitFor(t, "StatefulSets are admitted", func(context.Context) error {
		if len(c.Create(t, ns, manifestsOf("StatefulSet", "probe", fromHub)[0], cluster.DryRun).Must(t).GetAnnotations()) == 0 {
			return errors.New("a dry run gets no plan")
		}
		return nil
	})
}
