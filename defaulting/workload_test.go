package defaulting_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
)

const (
	jobPod    = "spec.template.spec."
	jobSetJob = "spec.replicatedJobs.0.template.spec."
	resources = jobPod + "containers.0.resources"
)

func TestCreate(t *testing.T) {
	job, jobSet, lws, torch := build.New("Job"), build.New("JobSet"), build.New("LeaderWorkerSet"), build.New("PyTorchJob")
	sixRetries := job.Set("spec.backoffLimit", "6")
	slice := job.Pods(4).TPU("tpu-v6e-slice", "4x4", 4)
	driverFirst := jobSet.Set("spec.replicatedJobs", `[{"name":"driver","template":{"spec":{}}},{"name":"worker","template":{"spec":{}}}]`)
	for _, test := range []struct {
		name, policy string
		workload     build.Builder
		path, want   string
		skipped      string
	}{
		{name: "the server's own backoffLimit counts as unset", policy: "job: {backoffLimit: 0}", workload: sixRetries, path: "spec.backoffLimit", want: "0"},
		{
			name: "client-side apply shows that the user wrote it", policy: "job: {backoffLimit: 0}",
			workload: sixRetries.Annotate(corev1.LastAppliedConfigAnnotation, sixRetries.String()), path: "spec.backoffLimit", want: "6",
		},
		{
			name: "server-side apply shows it too", policy: "job: {backoffLimit: 0}",
			workload: sixRetries.Set("metadata.managedFields", `[{"operation":"Apply","fieldsV1":{"f:spec":{"f:backoffLimit":{}}}}]`), path: "spec.backoffLimit", want: "6",
		},
		{
			name: "a plain create does not", policy: "job: {backoffLimit: 0}",
			workload: sixRetries.Set("metadata.managedFields", `[{"operation":"Update","fieldsV1":{"f:spec":{"f:backoffLimit":{}}}}]`), path: "spec.backoffLimit", want: "0",
		},
		{
			name: "server-side apply is followed into containers", policy: "container: {imagePullPolicy: Always}",
			workload: job.Set(jobPod+"containers.main.imagePullPolicy", `"IfNotPresent"`).Set("metadata.managedFields",
				`[{"operation":"Apply","fieldsV1":{"f:spec":{"f:template":{"f:spec":{"f:containers":{"k:{\"name\":\"main\"}":{"f:imagePullPolicy":{}}}}}}}}]`),
			path: jobPod + "containers.0.imagePullPolicy", want: `"IfNotPresent"`,
		},
		{name: "a custom resource hides nothing", policy: "job: {backoffLimit: 0}", workload: jobSet.Set("spec.replicatedJobs.worker.template.spec.backoffLimit", "6"), path: jobSetJob + "backoffLimit", want: "6"},
		{name: "a limit for each index keeps the overall one away", policy: "job: {backoffLimit: 0}", workload: job.Set("spec.backoffLimitPerIndex", "1"), path: "spec.backoffLimit"},
		{name: "job defaults go to runPolicy", policy: "job: {backoffLimit: 1, ttlSecondsAfterFinished: 2, activeDeadlineSeconds: 3}", workload: torch, path: "spec.runPolicy.[backoffLimit,ttlSecondsAfterFinished,activeDeadlineSeconds]", want: "[1,2,3]"},
		{name: "a kind without the field is skipped", policy: "job: {ttlSecondsAfterFinished: 2}", workload: lws, path: "spec.ttlSecondsAfterFinished"},
		{name: "no TTL under Flux", policy: "job: {ttlSecondsAfterFinished: 2}", workload: job.Label("kustomize.toolkit.fluxcd.io/name", "x"), path: "spec.ttlSecondsAfterFinished"},
		{name: "no TTL under Argo CD", policy: "job: {ttlSecondsAfterFinished: 2}", workload: jobSet.Annotate("argocd.argoproj.io/tracking-id", "x"), path: "spec.ttlSecondsAfterFinished"},
		{name: "no TTL under another controller", policy: "job: {ttlSecondsAfterFinished: 2}", workload: jobSet.Set("metadata.ownerReferences", `[{"controller":true}]`), path: "spec.ttlSecondsAfterFinished"},
		{
			name: "a run without labels still gets its template's", workload: build.New("CronJob").Set("spec.jobTemplate.spec.template.metadata.labels", `{"app":"a"}`),
			path: "spec.jobTemplate.metadata.labels", want: `{"app":"a","muster.dev/managed":"true"}`,
		},
		{name: "one with labels does not", workload: job.Label("b", "b").Set("spec.template.metadata.labels", `{"app":"a"}`), path: "metadata.labels.app"},
		{name: "a tracked CronJob's runs still expire", policy: "job: {ttlSecondsAfterFinished: 2}", workload: build.New("CronJob").Annotate("argocd.argoproj.io/tracking-id", "x"), path: "spec.jobTemplate.spec.ttlSecondsAfterFinished", want: "2"},
		{name: "a Job without a restart policy gets one", policy: "pod: {restartPolicy: Never}", workload: job.Set(jobPod+"restartPolicy", `"Always"`), path: jobPod + "restartPolicy", want: `"Never"`},
		{
			name: "OnFailure does not go with a podFailurePolicy", policy: "pod: {restartPolicy: OnFailure}",
			workload: jobSet.Set("spec.replicatedJobs.worker.template.spec.podFailurePolicy", "{}"), path: jobSetJob + "template.spec.restartPolicy", skipped: "pod.restartPolicy",
		},
		{name: "a launcher keeps the account that its operator makes", policy: "pod: {serviceAccountName: jobs}", workload: build.New("MPIJobV1"), path: "spec.mpiReplicaSpecs.[Launcher.template.spec.serviceAccountName,Worker.template.spec.serviceAccountName]", want: `["jobs"]`},
		{name: "a pod with its own priority gets no class", policy: "pod: {priorityClassName: high}", workload: job.Set(jobPod+"priority", "0"), path: jobPod + "priorityClassName", skipped: "pod.priorityClassName"},
		{
			name: "the user's affinity for a label wins over a default selector", policy: "pod: {nodeSelector: {pool: a, os: linux}}",
			workload: job.Set(jobPod+"affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution", `{"nodeSelectorTerms":[{"matchExpressions":[{"key":"pool","operator":"In","values":["b"]}]}]}`),
			path:     jobPod + "nodeSelector", want: `{"os":"linux"}`,
		},
		{name: "a request above the user's limit is skipped", policy: "container: {resources: {requests: {cpu: 2}}}", workload: job.Limit("cpu", "1"), path: resources + ".requests", skipped: "requests[cpu]"},
		{name: "a request at the limit is not", policy: "container: {resources: {requests: {cpu: 1}}}", workload: job.Limit("cpu", "1"), path: resources + ".requests", want: `{"cpu":"1"}`},
		{name: "a limit below the user's request is skipped", policy: "container: {resources: {limits: {cpu: 1}}}", workload: job.Request("cpu", "2"), path: resources + ".limits", skipped: "limits[cpu]"},
		{
			name: "requests and limits follow each other", policy: "container: {requestsEqualLimits: true, resources: {requests: {cpu: 1}}}",
			workload: job.Limit("cpu", "4").Request("memory", "1Gi"), path: resources, want: `{"limits":{"cpu":"4","memory":"1Gi"},"requests":{"cpu":"4","memory":"1Gi"}}`,
		},
		{name: "a mount on a path in use is skipped", policy: "{pod: {volumes: [{name: d, emptyDir: {}}]}, container: {volumeMounts: [{name: d, mountPath: /d}]}}", workload: job.Set(jobPod+"containers.main.volumeMounts", `[{"name":"x","mountPath":"/d/"}]`), skipped: "volumeMounts[/d]"},
		{name: "a mount without its volume is skipped", policy: "container: {volumeMounts: [{name: d, mountPath: /d}]}", workload: job, skipped: "volumeMounts[/d]"},
		{name: "a volume that the user mounts goes into the template", policy: "pod: {volumes: [{name: d, emptyDir: {}}]}", workload: job.Set(jobPod+"containers.main.volumeMounts", `[{"name":"d","mountPath":"/d"}]`), path: jobPod + "volumes.#.name", want: `["d"]`},
		{name: "tolerations wait for pod admission", policy: "pod: {tolerations: [{key: gpu}]}", workload: job, path: jobPod + "tolerations"},
		{name: "but Kueue reads them from the template", policy: "{queue: {name: q}, pod: {tolerations: [{key: gpu}]}}", workload: job, path: jobPod + "tolerations", want: `[{"key":"gpu"}]`},
		{name: "a CronJob's queue goes on its runs", policy: "queue: {name: q}", workload: build.New("CronJob"), path: "spec.jobTemplate.metadata.labels.kueue*", want: `"q"`},
		{name: "the annotation wins over the policy's queue", policy: "queue: {name: q}", workload: job.Annotate(api.AnnotationQueue, "mine"), path: "metadata.labels.kueue*", want: `"mine"`},
		{name: "an operator gets the scheduler's queue", policy: "{gang: {backend: volcano}, queue: {name: q}}", workload: torch, path: "spec.runPolicy.schedulingPolicy", want: `{"queue":"q"}`},
		{
			name: "and the user's, where a template names one", policy: "{gang: {backend: kai}, queue: {name: q}}",
			workload: torch.Set("spec.pytorchReplicaSpecs.Master.template.metadata.labels", `{"kai.scheduler/queue":"mine"}`), path: "spec.runPolicy.schedulingPolicy.queue", want: `"mine"`,
		},
		{name: "independent shards get no gang", policy: "gang: {backend: volcano}", workload: job, path: jobPod + "schedulerName"},
		{name: "a multi-host slice gets one", policy: "gang: {backend: volcano}", workload: slice.Set(jobPod+"schedulerName", `"default-scheduler"`), path: jobPod + "schedulerName", want: `"volcano"`},
		{name: "another scheduler is left alone", policy: "gang: {backend: volcano}", workload: slice.Set(jobPod+"schedulerName", `"mine"`), path: jobPod + "schedulerName", want: `"mine"`},
		{name: "a slice is made Indexed", workload: slice.Set("spec.completionMode", `"NonIndexed"`).Set("spec.completions", "null"), path: "spec.[completionMode,completions]", want: `["Indexed",4]`},
		{name: "also where the policy chooses the slice", policy: "pod: {nodeSelector: {cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice, cloud.google.com/gke-tpu-topology: 4x4}}", workload: job.Pods(4).Limit("google.com/tpu", "4"), path: "spec.completionMode", want: `"Indexed"`},
		{name: "not if its name could not be a host's", workload: slice.Name("v1.2"), path: "spec.completionMode"},
		{name: "nor where the user chose", workload: jobSet.Pods(4).TPU("tpu-v6e-slice", "4x4", 4).Set("spec.replicatedJobs.worker.template.spec.completionMode", `"NonIndexed"`), path: jobSetJob + "completionMode", want: `"NonIndexed"`},
		{name: "leader-ready is the kind's own setting", workload: lws.Annotate(api.AnnotationStart, "leader-ready").Set("spec.startupPolicy", `"LeaderCreated"`), path: "spec.startupPolicy", want: `"LeaderReady"`},
		{name: "or a dependency on a driver", workload: driverFirst.Annotate(api.AnnotationStart, "leader-ready"), path: "spec.replicatedJobs.1.dependsOn", want: `[{"name":"driver","status":"Ready"}]`},
		{name: "unless the user ordered the start", workload: driverFirst.Annotate(api.AnnotationStart, "leader-ready").Set("spec.startupPolicy.startupPolicyOrder", `"InOrder"`), path: "spec.replicatedJobs.1.dependsOn"},
		{name: "one failure restarts a JobSet", policy: "job: {backoffLimit: 5}", workload: jobSet.Annotate(api.AnnotationRestart, "group").Annotate(api.AnnotationMaxRestarts, "7"), path: "[spec.failurePolicy.maxRestarts," + jobSetJob + "backoffLimit]", want: "[7,0]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := test.workload.Workload()
			result := defaulting.Create(defaulting.Request{Workload: w, Served: true}, defaultsOf(test.policy))
			if got := field(stored(t, w, result), test.path); got != test.want && !jsondoc.Equal([]byte(got), []byte(test.want)) {
				t.Errorf("%s = %s, want %s", test.path, got, test.want)
			}
			if (len(result.Skipped) > 0) != (test.skipped != "") || len(result.Skipped) > 0 && !strings.Contains(result.Skipped[0].Detail, test.skipped) {
				t.Errorf("skipped %v, want %q", result.Skipped, test.skipped)
			}
		})
	}
}

func TestAFileShowsWhatTheUserWrote(t *testing.T) {
	w := build.New("Job").Set("spec.backoffLimit", "6").Workload()
	got := stored(t, w, defaulting.Create(defaulting.Request{Workload: w}, defaultsOf("job: {backoffLimit: 0}")))
	if limit := field(got, "spec.backoffLimit"); limit != "6" {
		t.Errorf("backoffLimit = %s, want 6", limit)
	}
}

func TestABroughtPlanIsDiscarded(t *testing.T) {
	exported := create(t, build.New("JobSet"), defaultsOf("{gang: {backend: volcano}, job: {backoffLimit: 0, activeDeadlineSeconds: 9}}"))
	exported = edited(t, exported, "spec|replicatedJobs|worker|template|spec|backoffLimit", "3")
	got := stored(t, exported, defaulting.Create(defaulting.Request{Workload: exported, Served: true}, defaultsOf("")))
	want := create(t, build.New("JobSet").Set("spec.replicatedJobs.worker.template.spec.backoffLimit", "3"), defaultsOf(""))
	if !jsondoc.Equal(want.JSON(), got.JSON()) {
		t.Error(cmp.Diff(string(want.JSON()), string(got.JSON())))
	}
}

func TestTheOwnerJoinsTheUsersOwn(t *testing.T) {
	w := build.New("Job").Set("metadata.ownerReferences", `[{"name":"other","uid":"1"}]`).Workload()
	got := stored(t, w, defaulting.Create(defaulting.Request{Workload: w, Owner: &metav1.OwnerReference{Name: "prepare", UID: "2"}}, defaultsOf("")))
	if diff := cmp.Diff([]metav1.OwnerReference{{Name: "other", UID: "1"}, {Name: "prepare", UID: "2"}}, got.Meta.OwnerReferences); diff != "" {
		t.Error(diff)
	}
}

func TestAPlanThatDoesNotFitIsReported(t *testing.T) {
	for size, want := range map[int]int{256<<10 - 1000: 0, 256<<10 - 10: 1} {
		w := build.New("Job").Annotate("a", strings.Repeat("x", size)).Workload()
		if got := defaulting.Create(defaulting.Request{Workload: w}, defaultsOf("")).TooLarge; len(got) != want {
			t.Errorf("%d bytes of annotations: got %v, want %d errors", size, got, want)
		}
	}
}
