package defaulting_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
)

const lwsWorker = "spec.leaderWorkerTemplate.workerTemplate.spec."

func expect(t *testing.T, w *workload.Workload, path, want string) {
	t.Helper()
	if got := field(w, path); got != want {
		t.Errorf("%s = %s, want %s", path, got, want)
	}
}

func TestAWorkloadFromBeforeMusterIsNeverChanged(t *testing.T) {
	for _, kind := range build.Kinds() {
		b := build.New(kind).Annotate(api.AnnotationGang, "true")
		if patch := defaulting.Update(defaulting.Request{Workload: b.Pods(3).Workload()}, b.Workload()).Patch(); len(patch) > 0 {
			t.Errorf("%s is patched: %s", kind, jsondoc.Marshal(patch))
		}
	}
}

func TestScalingChangesNoTemplate(t *testing.T) {
	b := build.New("LeaderWorkerSet").Pods(4).TPU("tpu-v6e-slice", "4x4", 4).Annotate(api.AnnotationFramework, "jax")
	old := create(t, b, defaultsOf("gang: {backend: volcano}"))
	for _, groups := range []int{0, 5} {
		expect(t, update(t, old, b.Groups(groups).Workload()), "spec.leaderWorkerTemplate", field(old, "spec.leaderWorkerTemplate"))
	}
}

func TestAnAdditionFollowsWhatItWasDerivedFrom(t *testing.T) {
	old := create(t, build.New("LeaderWorkerSet").Limit("cpu", "4"), defaultsOf("container: {requestsEqualLimits: true}"))
	got := update(t, old, edited(t, old, "spec|leaderWorkerTemplate|workerTemplate|spec|containers|main|resources|limits|cpu", `"1"`))
	expect(t, got, lwsWorker+"containers.0.resources.requests.cpu", `"1"`)
}

func TestARequestFollowsItsLimitOnASuspendedJob(t *testing.T) {
	old := create(t, build.New("Job").Limit("nvidia.com/gpu", "8").Set("spec.suspend", "true"), defaultsOf("container: {requestsEqualLimits: true}"))
	got := update(t, old, edited(t, old, "spec|template|spec|containers|main|resources|limits|nvidia.com/gpu", `"4"`))
	expect(t, got, "spec.template.spec.containers.0.resources.requests", `{"nvidia.com/gpu":"4"}`)
}

func TestApplyingAServerDefaultKeepsWhatCannotChange(t *testing.T) {
	for kind, want := range map[string]string{"Job": `"Always"`, "CronJob": `"IfNotPresent"`} {
		b := build.New(kind).Container(func(c *corev1.Container) { c.ImagePullPolicy = corev1.PullIfNotPresent })
		old := create(t, b, defaultsOf("container: {imagePullPolicy: Always}"))
		got := update(t, old, b.Annotate(corev1.LastAppliedConfigAnnotation, b.String()).Workload())
		expect(t, got, got.Roles[0].TemplatePath.String()+".spec.containers.0.imagePullPolicy", want)
	}
}

func TestACopyGivesUpTheServiceAccountOfItsOriginal(t *testing.T) {
	const pod = "spec.jobTemplate.spec.template.spec"
	original := create(t, build.New("CronJob"), defaultsOf("pod: {serviceAccountName: first}"))
	exported := edited(t, original, strings.ReplaceAll(pod, ".", "|")+"|serviceAccount", `"first"`)
	copyUnder := func(spec string) *workload.Workload {
		return stored(t, exported, defaulting.Create(defaulting.Request{Workload: exported, Served: true}, defaultsOf(spec)))
	}
	expect(t, copyUnder("pod: {serviceAccountName: second}"), pod+".serviceAccountName", `"second"`)
	expect(t, copyUnder(""), pod+".[serviceAccountName,serviceAccount]", "[]")
}

func TestTheUserCanTakeAFieldOverAndGiveItBack(t *testing.T) {
	b := build.New("Job").Set("spec.backoffLimit", "6")
	old := create(t, b, defaultsOf("job: {backoffLimit: 0}"))
	expect(t, update(t, old, b.Workload()), "spec.backoffLimit", "0")
	expect(t, update(t, old, edited(t, old, "spec|backoffLimit", "6")), "spec.backoffLimit", "6")
	dropped := edited(t, edited(t, old, "spec|backoffLimit", "6"), "metadata|managedFields", `[{"operation":"Apply","fieldsV1":{"f:spec":{}}}]`)
	expect(t, update(t, old, dropped), "spec.backoffLimit", "0")

	cronJob := build.New("CronJob")
	old = create(t, cronJob, defaultsOf("job: {backoffLimit: 0}"))
	taken := update(t, old, cronJob.Set("spec.jobTemplate.spec.backoffLimit", "3").Workload())
	expect(t, taken, "spec.jobTemplate.spec.backoffLimit", "3")
	expect(t, update(t, taken, cronJob.Workload()), "spec.jobTemplate.spec.backoffLimit", "0")
}

func TestRolesComeAndGo(t *testing.T) {
	both := build.New("PyTorchJob")
	masterOnly := both.Set("spec.pytorchReplicaSpecs.Worker", "null")
	defaults := defaultsOf("pod: {priorityClassName: high}")
	expect(t, update(t, create(t, masterOnly, defaults), both.Workload()), "spec.pytorchReplicaSpecs.Worker.template.spec.priorityClassName", `"high"`)
	expect(t, update(t, create(t, both, defaults), masterOnly.Workload()), "spec.pytorchReplicaSpecs.Worker", "null")
}

func TestCountsAreRefreshedOnlyWhileSuspended(t *testing.T) {
	for suspend, want := range map[string]string{"true": "3", "false": "2"} {
		b := build.New("Job").Annotate(api.AnnotationFramework, "torch").Set("spec.suspend", suspend)
		got := update(t, create(t, b, defaultsOf("")), b.Pods(3).Workload())
		if nodes := variables(podsOf(t, got), "PET_NNODES")[0]; nodes != want {
			t.Errorf("suspend: %s gives PET_NNODES=%s, want %s", suspend, nodes, want)
		}
	}
}

func TestAnUpdateCannotForgeAPlan(t *testing.T) {
	old := create(t, build.New("LeaderWorkerSet"), defaultsOf("{gang: {backend: volcano}, queue: {name: small}}"))
	forged := decode(t, old.Kind, []byte(strings.ReplaceAll(string(old.JSON()), "small", "large")))
	if got := update(t, old, forged); !jsondoc.Equal(old.JSON(), got.JSON()) {
		t.Errorf("got %s, want %s", got.JSON(), old.JSON())
	}
}

// A release that decides differently, or writes a newer format, must find its decisions kept.
func TestTheDecisionsOfAnotherReleaseAreKept(t *testing.T) {
	b := build.New("LeaderWorkerSet")
	written := string(create(t, b, defaultsOf("gang: {backend: volcano}")).JSON())
	for name, other := range map[string]string{
		"another scheduler name": strings.NewReplacer(`"schedulerName":"volcano"`, `"schedulerName":"old"`, `\"value\":\"volcano\"`, `\"value\":\"old\"`).Replace(written),
		"a newer format":         strings.ReplaceAll(written, `\"v\":2`, `\"v\":3,\"later\":true`),
	} {
		old := decode(t, b.Kind(), []byte(other))
		if got := update(t, old, b.Workload()); other == written || !jsondoc.Equal(old.JSON(), got.JSON()) {
			t.Errorf("%s: got %s, want %s", name, got.JSON(), old.JSON())
		}
		if pod := podsOf(t, old)[0]; pod.Labels[api.LabelRank] != "0" {
			t.Errorf("%s: the pod has the labels %v", name, pod.Labels)
		}
	}
}

func TestTheOwnerFollowsItsAnnotation(t *testing.T) {
	b := build.New("Job").Annotate(api.AnnotationOwner, "pods/a")
	old := stored(t, b.Workload(), defaulting.Create(defaulting.Request{Workload: b.Workload(), Owner: &metav1.OwnerReference{Name: "a", UID: "1"}}, defaultsOf("")))
	expect(t, update(t, old, b.Workload()), "metadata.ownerReferences.#.name", `["a"]`)

	moved := edited(t, old, "metadata|annotations|"+api.AnnotationOwner, `"pods/b"`)
	got := stored(t, moved, defaulting.Update(defaulting.Request{Workload: moved, Owner: &metav1.OwnerReference{Name: "b", UID: "2"}}, old))
	expect(t, got, "metadata.ownerReferences.#.name", `["b"]`)

	orphaned := edited(t, old, "metadata|ownerReferences", "[]")
	expect(t, update(t, orphaned, b.Workload()), "metadata.ownerReferences", "")
}

func TestAConfinedSliceStaysSoThroughAnEdit(t *testing.T) {
	w := build.New("JAXJob").TPU("tpu-v6e-slice", "2x4", 4).Workload()
	w = stored(t, w, defaulting.Create(defaulting.Request{Workload: w, Confined: true}, defaultsOf("")))
	w = update(t, w, edited(t, w, "metadata|annotations|"+api.AnnotationSameTopology, `"zone"`))
	terms := podsOf(t, w)[0].Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if len(terms) != 1 || terms[0].NamespaceSelector != nil {
		t.Errorf("got %v, want one term for the pod's own namespace", terms)
	}
}
