package limits_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

const (
	onlyResearch  = "limits: {allowedQueues: [research]}"
	needsResearch = "limits: {allowedQueues: [research], requireQueue: true}"
	onVolcano     = "gang: {backend: volcano}\n"
)

func TestTheQueueOfPodsWithoutMustersGang(t *testing.T) {
	const volcano, kai = "volcano", "kai-scheduler"
	podGroups := []string{
		"apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: good}, spec: {queue: research}",
		"apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: bad}, spec: {queue: production}",
		"apiVersion: scheduling.run.ai/v2alpha2, kind: PodGroup, metadata: {name: good}, spec: {queue: research}",
	}
	for _, test := range []struct{ name, scheduler, metadata, says string }{
		{"Volcano's key", volcano, "annotations: {scheduling.volcano.sh/queue-name: research}", ""},
		{"Volcano's key for another queue", volcano, "annotations: {scheduling.volcano.sh/queue-name: production}", `queue-name]: Invalid value: "production"`},
		{"Volcano's key without Volcano", "", "annotations: {scheduling.volcano.sh/queue-name: research}", "requires a queue"},
		{"Volcano's key under another name", "mine", "annotations: {scheduling.volcano.sh/queue-name: production}", `"production"`},
		{"Volcano's default", volcano, "", `default queue, "default"`},
		{"KAI's key", kai, "labels: {kai.scheduler/queue: research}", ""},
		{"KAI's key for another queue", kai, "labels: {kai.scheduler/queue: production}", `"production"`},
		{"KAI's project", kai, "labels: {project: research, kai.scheduler/node-pool: big}", `"research-big"`},
		{"a PodGroup in the queue", volcano, "annotations: {scheduling.k8s.io/group-name: good}", ""},
		{
			"a PodGroup wins over the key", volcano, "annotations: {scheduling.k8s.io/group-name: bad, scheduling.volcano.sh/queue-name: research}",
			`the PodGroup "bad" is in the queue "production"`,
		},
		{"a PodGroup that is not known", volcano, "annotations: {scheduling.k8s.io/group-name: later}", `add the PodGroup "later"`},
		{"a PodGroup that KAI keeps", kai, `annotations: {pod-group-name: good, kai.scheduler/skip-podgrouper: "true"}`, ""},
		{"a PodGroup that KAI replaces", kai, "annotations: {pod-group-name: good}", `default queue, "default-queue"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			eachKind(t, func(t *testing.T, b build.Builder) {
				b = withPods(b.Annotate(api.AnnotationGang, "false"), test.scheduler, test.metadata)
				for _, backend := range []string{"", onVolcano} {
					var mentions []string
					if test.says != "" {
						mentions = []string{test.says, `policy "a"`, "(limits."}
					}
					want(t, backend, create(t, under(backend+needsResearch, podGroups...), b), "limit-queue", mentions...)
				}
			})
		})
	}
}

func TestTheQueueOfMustersGang(t *testing.T) {
	eachKind(t, func(t *testing.T, b build.Builder) {
		b = b.Annotate(api.AnnotationGang, "true")
		a, withDefault := under(onVolcano+onlyResearch), under(onVolcano+"queue: {name: research}\n"+needsResearch)
		want(t, "the policy's", create(t, withDefault, b), "limit-queue")
		want(t, "the scheduler's default", create(t, a, b), "limit-queue", `default queue, "default"`)
		want(t, "behind Kueue", create(t, under(onVolcano+"queue: {provider: kueue, name: research}\n"+needsResearch), b), "limit-queue")
		want(t, "the scheduler's key", create(t, withDefault, withPods(b, "", "annotations: {scheduling.volcano.sh/queue-name: production}")), "limit-queue", `"production"`)
		want(t, "another scheduler", create(t, withDefault, withPods(b, "mine", "")), "limit-queue", "limits.requireQueue")
		want(t, "no scheduler", create(t, withDefault, b.Template(func(t *corev1.PodTemplateSpec) { t.Spec.NodeName = "n0" })), "limit-queue", "limits.requireQueue")
	})
}

func TestEachRoleNeedsAQueue(t *testing.T) {
	b := build.New("PyTorchJob").Leader(func(t *corev1.PodTemplateSpec) { t.Spec.SchedulerName = "mine" })
	want(t, "one role elsewhere", create(t, under(onVolcano+"queue: {name: research}\n"+needsResearch), b), "limit-queue", "limits.requireQueue")
}

func TestTheKindsOwnQueueField(t *testing.T) {
	const field = "spec.runPolicy.schedulingPolicy.queue"
	for _, kind := range []string{"PyTorchJob", "MPIJob", "MPIJobV1"} {
		b := build.New(kind).Set(field, `"research"`)
		alone := b.Annotate(api.AnnotationGang, "false")
		want(t, "in Muster's gang", create(t, under(onVolcano+needsResearch), b), "limit-queue")
		want(t, "in the operator's gang", create(t, under(needsResearch), withPods(b, "volcano", "")), "limit-queue")
		want(t, "in no gang", create(t, under(onVolcano+needsResearch), alone), "limit-queue", field, "limits.requireQueue")
		want(t, "in no gang on Volcano", create(t, under(onVolcano+needsResearch), withPods(alone, "volcano", "")), "limit-queue", "limits.requireQueue")
		want(t, "in a gang without queues", create(t, under("gang: {backend: scheduler-plugins}\n"+needsResearch), b), "limit-queue", "limits.requireQueue")
		want(t, "if the operator makes gangs", create(t, under(onlyResearch), b.Set(field, `"production"`)), "limit-queue", field)
	}
}

func TestKueuesLabelOnATemplate(t *testing.T) {
	eachKind(t, func(t *testing.T, b build.Builder) {
		// A Job without labels takes its template's.
		if b = b.Label("team", "a"); b.Kind().Kind == "CronJob" {
			b = b.Set("spec.jobTemplate.metadata.labels", `{"team":"a"}`)
		}
		want(t, "another queue", create(t, under(onlyResearch), withPods(b, "", "labels: {kueue.x-k8s.io/queue-name: big}")), "limit-queue", "move this label to")
		allowed := withPods(b, "", "labels: {kueue.x-k8s.io/queue-name: research}")
		want(t, "in place of the workload's", create(t, under(needsResearch), allowed), "limit-queue", "move this label to")
		want(t, "beside the workload's", create(t, under(needsResearch), allowed.Annotate(api.AnnotationQueue, "research")), "limit-queue")
	})
	onJob := build.New("JobSet").Set("spec.replicatedJobs.worker.template.metadata.labels", `{"kueue.x-k8s.io/queue-name":"big"}`)
	want(t, "a Job template", create(t, under(onlyResearch), onJob), "limit-queue", "spec.replicatedJobs[0].template.metadata.labels", "move this label to metadata.labels")
}

func TestAWorkloadMayStayInItsQueue(t *testing.T) {
	eachKind(t, func(t *testing.T, b build.Builder) {
		for _, metadata := range []string{"", "annotations: {scheduling.volcano.sh/queue-name: production}", "annotations: {scheduling.k8s.io/group-name: gone}"} {
			old := withPods(b, "volcano", metadata)
			want(t, metadata, update(t, under(needsResearch), old.Workload(), old.Label("team", "a")), "limit-queue")
			moved := withPods(b, "volcano", "annotations: {scheduling.volcano.sh/queue-name: other}")
			want(t, metadata, update(t, under(needsResearch), old.Workload(), moved), "limit-queue", `"other"`)
		}
	})
}
