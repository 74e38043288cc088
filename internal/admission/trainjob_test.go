package admission_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

const (
	perNode     = "spec.trainer.resourcesPerNode"
	patchedMeta = "spec.runtimePatches[0].trainingRuntimeSpec.template.metadata"
)

var (
	trainJob, patchedJob, torchRuntime = sample.TrainJob, sample.PatchedTrainJob, sample.TrainingRuntime
	// noRuntime leaves the runtime out of the inputs.
	noRuntime = sample.Manifest{}
)

func admitterWith(t rapid.TB, runtime sample.Manifest, policies ...string) admission.Admitter {
	admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: build.Policies(policies...)}
	if runtime.Container != "" {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(runtime.JSON()); err != nil {
			t.Fatal(err)
		}
		admitter.Given = facts.Given{Named: []*unstructured.Unstructured{object}}
	}
	return admitter
}

func decoded(t rapid.TB, kind *workload.Kind, data []byte) *workload.Workload {
	w, err := kind.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func admitTrainJob(t rapid.TB, admitter admission.Admitter, job sample.Manifest) admission.Outcome {
	outcome, err := admitter.Offline(decoded(t, job.Kind, job.JSON()))
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// placesOf gives each finding as its rule and field.
func placesOf(findings []validation.Finding) (places []string) {
	for _, f := range findings {
		places = append(places, f.Rule+" "+f.Field)
	}
	return places
}

func TestFindingsOfATrainJob(t *testing.T) {
	withGPUs := torchRuntime.With("$main.resources.limits[nvidia.com/gpu]", "1")
	torchrun := trainJob.With("spec.trainer.command", "[torchrun, train.py]")
	dataset := sample.WithInitializer(torchRuntime, "dataset-initializer")
	staged := sample.MPIRuntime.With(sample.SecondJob+".dependsOn", "[{name: node, status: Ready}]")
	tpu := patchedJob.With(perNode+".limits[google.com/tpu]", "4").
		With(sample.PatchedPod+".nodeSelector", "{cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4}")
	for name, c := range map[string]struct {
		job, runtime sample.Manifest
		policy       string
		// want is the one finding, if any, and says a part of its message.
		want, says string
	}{
		"the smallest":                {job: torchrun, runtime: torchRuntime},
		"without spec.trainer":        {job: trainJob.With("spec.trainer", ""), runtime: torchRuntime},
		"the longest name":            {job: trainJob.Named(48), runtime: torchRuntime},
		"a longer name":               {job: trainJob.Named(49), runtime: torchRuntime, want: "name-length metadata.name", says: "at most 48"},
		"nodes below zero":            {job: trainJob.With("spec.trainer.numNodes", "-1"), runtime: torchRuntime.With("spec.mlPolicy", "{numNodes: 1}"), want: "child-object spec.trainer.numNodes"},
		"a request, and its limit":    {job: trainJob.With(perNode+".requests[nvidia.com/gpu]", "1"), runtime: withGPUs},
		"a request without a limit":   {job: trainJob.With(perNode+".requests[nvidia.com/gpu]", "1"), runtime: torchRuntime, want: "resources " + perNode + ".limits"},
		"a variable's bad name":       {job: trainJob.With("spec.trainer.env", "[{name: a=b}]"), runtime: torchRuntime.With("$main.env", "[{name: A}]"), want: "pod-template spec.trainer.env[0].name"},
		"a reserved variable":         {job: trainJob.With("spec.trainer.env", "[{name: PET_NNODES}]"), runtime: torchRuntime, want: "field-conflict spec.trainer.env[0].name"},
		"that variable, with MPI":     {job: trainJob.With("spec.trainer.env", "[{name: PET_NNODES}]"), runtime: sample.MPIRuntime},
		"no image in either":          {job: trainJob, runtime: torchRuntime.With("$main.image", ""), want: "pod-template spec.trainer.image"},
		"a fault of the runtime":      {job: trainJob, runtime: torchRuntime.With("$job.backoffLimit", "-1"), want: "child-object spec.runtimeRef", says: `TrainingRuntime "torch", job "node", template.spec.backoffLimit`},
		"two ports without a name":    {job: trainJob, runtime: torchRuntime.With("$main.ports", "[{containerPort: 80}, {containerPort: 81}]"), want: "duplicate-entry spec.runtimeRef", says: "give each"},
		"a malformed runtime":         {job: trainJob, runtime: torchRuntime.With("spec.mlPolicy.numNodes", "two"), want: "field-conflict spec.runtimeRef", says: "malformed"},
		"another kind of runtime":     {job: trainJob.With("spec.runtimeRef.kind", "Runtime"), want: "field-value spec.runtimeRef.kind"},
		"more processes than GPUs":    {job: torchrun.With("spec.trainer.numProcPerNode", "2"), runtime: withGPUs, want: "launcher-processes spec.trainer.numProcPerNode"},
		"more nodes than pods":        {job: trainJob.With("spec.trainer.command", "[torchrun, --nnodes=3, train.py]"), runtime: torchRuntime, want: "launcher-nodes spec.trainer.command[1]"},
		"a master that is not there":  {job: torchrun, runtime: torchRuntime.With("spec.template.spec.network.subdomain", "other"), want: "launcher-address spec.runtimeRef"},
		"as many ranks as slots":      {job: trainJob.With("spec.trainer.command", `[mpirun, -np, "2", train]`), runtime: sample.MPIRuntime},
		"more ranks than slots":       {job: trainJob.With("spec.trainer.command", `[mpirun, -np, "3", train]`), runtime: sample.MPIRuntime, want: "launcher-slots spec.trainer.command[2]"},
		"an initializer":              {job: trainJob.With("spec.initializer.dataset.storageUri", "s3://a"), runtime: dataset},
		"one that the runtime lacks":  {job: trainJob.With("spec.initializer.model", "{}"), runtime: dataset, want: "field-conflict spec.initializer.model", says: `TrainingRuntime "torch"`},
		"an initializer's variable":   {job: trainJob.With("spec.initializer.dataset.env", "[{name: a=b}]"), runtime: dataset, want: "pod-template spec.initializer.dataset.env[0].name"},
		"a patch of no job":           {job: patchedJob.With(sample.PatchedJob+".name", "nodes"), runtime: torchRuntime, want: "dangling-reference " + sample.PatchedJob + ".name", says: "did you mean"},
		"a patch's mount, twice":      {job: patchedJob.With(sample.PatchedPod+".containers", "[{name: node, volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /b}]}]").With(sample.PatchedPod+".volumes", "[{name: a}]"), runtime: torchRuntime, want: "duplicate-entry " + sample.PatchedPod + ".containers[0].volumeMounts[1]"},
		"the runtime's deadline":      {job: trainJob, runtime: torchRuntime.With("$job.activeDeadlineSeconds", "0"), want: "zero-deadline spec.runtimeRef"},
		"a patch's mount":             {job: patchedJob.With(sample.PatchedPod+".containers", "[{name: node, volumeMounts: [{name: a, mountPath: /a}]}]"), runtime: torchRuntime, want: "pod-template " + sample.PatchedPod + ".containers[0].volumeMounts[0].name"},
		"a patch's label":             {job: patchedJob.With(patchedMeta+".labels[team]", "a-"), runtime: torchRuntime, want: "object-metadata " + patchedMeta + ".labels[team]"},
		"resources that are ignored":  {job: trainJob.With(perNode+".limits.cpu", "1"), runtime: torchRuntime.With("spec.mlPolicy", ""), want: "doubtful-value spec.runtimeRef.name"},
		"Flux without a count":        {job: trainJob.With("spec.trainer.numNodes", ""), runtime: torchRuntime.With("spec.mlPolicy", "{flux: {}}"), want: "field-conflict spec.trainer.numNodes"},
		"stages":                      {job: trainJob, runtime: staged},
		"stages in Trainer's gang":    {job: trainJob, runtime: staged.With("spec.podGroupPolicy.coscheduling", "{}"), want: "gang-counts-late-pods spec.runtimeRef"},
		"a whole TPU slice":           {job: tpu.With("spec.trainer.numNodes", "4"), runtime: torchRuntime},
		"half a TPU slice":            {job: tpu, runtime: torchRuntime, want: "tpu-hosts spec.trainer.numNodes"},
		"a minimum above the pods":    {job: trainJob.With("metadata.annotations[muster.dev/min-available]", `"3"`), runtime: torchRuntime, policy: "gang: {backend: kai}", want: "gang-size metadata.annotations[muster.dev/min-available]"},
		"the runtime's GPUs":          {job: trainJob, runtime: withGPUs, policy: "limits: {maxResources: {nvidia.com/gpu: 1}}", want: "limit-resources spec.trainer.numNodes"},
		"a policy for accelerators":   {job: trainJob, runtime: withGPUs, policy: "{match: {usesAccelerators: true}, limits: {maxPods: 1}}", want: "limit-pods spec.trainer.numNodes"},
		"a policy for JobSets":        {job: trainJob, runtime: torchRuntime, policy: "{match: {kinds: [JobSet]}, limits: {maxPods: 1}}"},
		"a label on the JobSet alone": {job: patchedJob.With(patchedMeta+".labels[team]", "a"), runtime: torchRuntime, policy: "limits: {requiredLabels: [team]}", want: "limit-labels metadata.labels[team]"},
		"a queue on the JobSet alone": {job: patchedJob.With(patchedMeta+".labels[kueue.x-k8s.io/queue-name]", "big"), runtime: torchRuntime, policy: "limits: {allowedQueues: [small]}", want: "limit-queue " + patchedMeta + ".labels[kueue.x-k8s.io/queue-name]"},
		"the queue of Trainer's gang": {
			job: patchedJob.With(patchedMeta+".annotations[scheduling.volcano.sh/queue-name]", "small"), policy: "limits: {requireQueue: true, allowedQueues: [small]}",
			runtime: torchRuntime.With("spec.podGroupPolicy.volcano", "{}").With("$pod.schedulerName", "volcano"),
		},

		"no runtime":                     {job: torchrun.With("metadata.annotations", `{muster.dev/restart: group, muster.dev/min-available: "3"}`), policy: "gang: {backend: kai}"},
		"no runtime, which may complete": {job: patchedJob.With(perNode+".requests[nvidia.com/gpu]", "8").With(sample.PatchedPod+".containers", "[{name: side, volumeMounts: [{name: a, mountPath: /a}]}]")},
		"no runtime, and a bad request":  {job: trainJob.With(perNode, "{requests: {cpu: 2}, limits: {cpu: 1}}"), want: "resources " + perNode + ".requests"},
		"no runtime, and a long name":    {job: trainJob.Named(49), want: "name-headroom metadata.name"},
		"no runtime, and too many nodes": {job: trainJob, policy: "limits: {maxPods: 1}", want: "limit-pods spec.trainer.numNodes"},
	} {
		t.Run(name, func(t *testing.T) {
			policies := slices.DeleteFunc([]string{c.policy}, func(spec string) bool { return spec == "" })
			findings := admitTrainJob(t, admitterWith(t, c.runtime, policies...), c.job).Findings
			if got := strings.Join(placesOf(findings), "; "); got != c.want || c.says != "" && !strings.Contains(findings[0].Message, c.says) {
				t.Errorf("want %q with %q, got %v", c.want, c.says, findings)
			}
		})
	}
}

func TestARuntimeThatTheClusterLacks(t *testing.T) {
	admitter := admitterWith(t, noRuntime)
	admitter.Cluster = &fakecluster.Cluster{}
	if got := placesOf(admitTrainJob(t, admitter, trainJob).Findings); !slices.Equal(got, []string{"field-conflict spec.runtimeRef.name"}) {
		t.Errorf("a new TrainJob gets %v", got)
	}
	begun := trainJob.With("status.jobsStatus", "[{name: node}]")
	if got := admitter.Stored(decoded(t, begun.Kind, begun.JSON())).Findings; len(got) > 0 {
		t.Errorf("one that has begun gets %v", got)
	}
}

const platform = `{gang: {backend: scheduler-plugins}, queue: {name: research}, job: {activeDeadlineSeconds: 60, backoffLimit: 2, ttlSecondsAfterFinished: 9},
	pod: {nodeSelector: {pool: gpu}, tolerations: [{key: gpu, operator: Exists}], priorityClassName: batch}}`

func TestDefaultsGoToTheTrainJobOrToItsJobSet(t *testing.T) {
	w := admitTrainJob(t, admitterWith(t, torchRuntime, platform), trainJob.With("metadata.annotations[muster.dev/restart]", "group")).Workload
	const job, disclosed = "spec.replicatedJobs.0.template.spec.", "spec.runtimePatches.0.trainingRuntimeSpec.template.spec.replicatedJobs.0.template.spec.template.spec."
	for path, want := range map[string][2]string{
		`metadata.labels.kueue\.x-k8s\.io/queue-name`: {"research", ""},
		`metadata.labels.muster\.dev/managed`:         {"true", "true"},
		"spec.activeDeadlineSeconds":                  {"60", ""},
		"spec.ttlSecondsAfterFinished":                {"", ""},
		"spec.failurePolicy.maxRestarts":              {"", "3"},
		disclosed + "nodeSelector.pool":               {"gpu", ""},
		disclosed + "tolerations.0.key":               {"gpu", ""},
		job + "activeDeadlineSeconds":                 {"", ""},
		job + "backoffLimit":                          {"", "0"},
		job + "template.spec.nodeSelector.pool":       {"", "gpu"},
		job + "template.spec.priorityClassName":       {"", "batch"},
		job + "template.spec.schedulerName":           {"", "scheduler-plugins-scheduler"},
	} {
		if got := [2]string{gjson.GetBytes(w.Bare().JSON(), path).String(), gjson.GetBytes(w.Made.JSON(), path).String()}; got != want {
			t.Errorf("%s: the TrainJob and its JobSet have %q, want %q", path, got, want)
		}
	}
}

func TestATrainJobIsAdmittedTwiceAndReplacedWithoutChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := rapid.SampledFrom([]sample.Manifest{trainJob, patchedJob}).Draw(t, "job").With("spec.trainer.numNodes", fmt.Sprint(rapid.IntRange(1, 9).Draw(t, "nodes")))
		runtime := rapid.SampledFrom([]sample.Manifest{torchRuntime, sample.MPIRuntime, noRuntime}).Draw(t, "runtime")
		admitter := admitterWith(t, runtime, []string{platform}[:rapid.IntRange(0, 1).Draw(t, "policies")]...)
		stored := admitTrainJob(t, admitter, job).Workload.Bare()
		again, err := admitter.Offline(decoded(t, job.Kind, stored.JSON()))
		replaced := admitter.Update(defaulting.Request{Workload: decoded(t, job.Kind, job.JSON())}, decoded(t, job.Kind, stored.JSON()))
		if err != nil || !jsondoc.Equal(again.Workload.Bare().JSON(), stored.JSON()) || !jsondoc.Equal(replaced.Result.Object(), stored.JSON()) {
			t.Fatalf("stored   %s\nagain    %s\nreplaced %s", stored.JSON(), again.Workload.Bare().JSON(), replaced.Result.Object())
		}
	})
}

func TestEveryFindingOfAnyTrainJobIsAtOneOfItsFields(t *testing.T) {
	jobEdits := map[string][]string{
		"spec.trainer":     {"", "{}", "{numNodes: 0}", "{numNodes: 2147483647}", "{command: [tune, run], numProcPerNode: -1}", "{env: [{}, {}], resourcesPerNode: {requests: {a/gpu: 1}}}"},
		"spec.initializer": {"{}", "{dataset: {}, model: {secretRef: {}}}"}, "spec.runtimeRef.name": {"", "a/b"}, "metadata.name": {"", sample.Letters(70)},
		"metadata.annotations": {"{muster.dev/framework: jax}", "{muster.dev/start: leader-ready, muster.dev/restart: group}", "{muster.dev/plan: a}"},
		"spec.runtimePatches":  {"[{}]", "[{manager: muster.dev/defaults}]"}, patchedMeta: {"{annotations: {muster.dev/gnag: a, alpha.jobset.sigs.k8s.io/exclusive-topology: a b}}"},
		sample.PatchedPod: {"{containers: [{}]}", "{nodeSelector: {$patch: replace}, volumes: [{}, {}]}", `{affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}}`},
	}
	runtimeEdits := map[string][]string{
		"spec.mlPolicy":       {"", "{flux: {}}", "{mpi: {runLauncherAsNode: true}}", "{xgboost: {}}", "{torch: {envInjection: {targets: [{containerNames: [a]}]}}}"},
		"spec.podGroupPolicy": {"{volcano: {}}"}, "spec.template.spec.coordinator": {"{}"}, "spec.template.spec.volumeClaimPolicies": {"[{templates: [{}]}]"},
		"spec.template.spec.replicatedJobs": {"", "[{}]", "[{name: node}, {name: node}]"}, "$pod": {"", "{containers: [{}]}"},
	}
	edit := func(t *rapid.T, m sample.Manifest, edits map[string][]string) sample.Manifest {
		for _, path := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(edits))), 0, 3).Draw(t, "paths") {
			m = m.With(path, rapid.SampledFrom(edits[path]).Draw(t, path))
		}
		return m
	}
	own := regexp.MustCompile(`^(metadata|spec\.(runtimeRef|trainer|initializer|runtimePatches|activeDeadlineSeconds))\b`)
	rapid.Check(t, func(t *rapid.T) {
		runtime := edit(t, rapid.SampledFrom([]sample.Manifest{torchRuntime, sample.MPIRuntime}).Draw(t, "runtime"), runtimeEdits)
		for _, f := range admitTrainJob(t, admitterWith(t, runtime, platform, "limits: {maxPods: 1, requireQueue: true}"), edit(t, patchedJob, jobEdits)).Findings {
			if !own.MatchString(f.Field) {
				t.Fatal(f)
			}
		}
	})
}

func TestAuditTellsWhatATrainJobsPodsWouldGet(t *testing.T) {
	outcome := admitTrainJob(t, admitterWith(t, torchRuntime, "{mode: Audit, pod: {priorityClassName: batch}, limits: {maxPods: 1}}"), trainJob)
	if diff := cmp.Diff([]string{"limit-pods spec.trainer.numNodes", "audit spec.runtimeRef"}, placesOf(outcome.Findings)); diff != "" || refuses(outcome.Findings) {
		t.Errorf("%s%v", diff, outcome.Findings)
	}
	if _, planned := outcome.Workload.Made.Meta.Annotations[api.AnnotationPlan]; planned {
		t.Error("its JobSet has a plan")
	}
}

func TestAJobSetFromAChangedRuntimeAnswersToTheLimits(t *testing.T) {
	admitter := admitterWith(t, torchRuntime, "limits: {maxResources: {nvidia.com/gpu: 4}, requiredLabels: [team]}")
	parent := admitTrainJob(t, admitter, trainJob).Workload.Bare() // The label was not required yet.
	for gpus, want := range map[string]bool{"2": false, "3": true} {
		made := admitTrainJob(t, admitterWith(t, torchRuntime.With("$main.resources.limits[nvidia.com/gpu]", gpus)), trainJob).Workload.Made
		if findings := admitter.ValidateDelegate(parent, made, nil); refuses(findings) != want {
			t.Errorf("with %s GPUs a node: %v", gpus, findings)
		}
	}
}

func TestPiecemealRulesExist(t *testing.T) {
	for _, id := range validation.PiecemealRules {
		if admission.Builtin().Rules.Named(id) == nil {
			t.Error("there is no rule", id)
		}
	}
}
