package limits_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestLimitsJudgeTheQueueThatPodsWaitIn(t *testing.T) {
	t.Parallel()
	crds, err := tools.VolcanoCRDs(t.Context())
	must(t, err)
	c.InstallCRDs(t, crds...)
	e := newEditor(t)
	policy := putPolicy(t, e.ns, "queues", "{gang: {backend: volcano}, limits: {requireQueue: true, allowedQueues: [research]}}")
	for _, queue := range []string{"research", "production"} {
		c.Create(t, e.ns, "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: "+queue+"}, spec: {minMember: 1, queue: "+queue+"}}").Must(t)
	}
	try := func(t *testing.T, b build.Builder) error { return e.apply(t, b.String(), cluster.DryRun).Err }

	t.Run("on", func(t *testing.T) {
		eachKind(t, func(t *testing.T, kind string) {
			alone := build.New(kind).Label("team", "a").Annotate(api.AnnotationGang, "false")
			onVolcano := func(key, value string) build.Builder {
				return alone.Template(func(t *corev1.PodTemplateSpec) {
					t.Spec.SchedulerName, t.Annotations = "volcano", map[string]string{key: value}
				})
			}
			const queueKey, groupKey = "scheduling.volcano.sh/queue-name", "scheduling.k8s.io/group-name"
			must(t, try(t, build.New(kind).Annotate(api.AnnotationQueue, "research")))
			for _, key := range []string{queueKey, groupKey} {
				must(t, try(t, onVolcano(key, "research")))
				refused(t, key, try(t, onVolcano(key, "production")), policy.Name, "limits.allowedQueues", key)
			}
			refused(t, "a missing PodGroup", try(t, onVolcano(groupKey, "later")), policy.Name, "create it first")
			refused(t, "no queue", try(t, alone), policy.Name, "limits.requireQueue")
			if alone.Workload().Scheduling != nil {
				const field = "spec.runPolicy.schedulingPolicy.queue"
				refused(t, "a queue without a gang", try(t, alone.Set(field, `"research"`)), policy.Name, "limits.requireQueue", field)
			}
			if kind != "CronJob" { // A run without labels takes its template's.
				misplaced := alone.Template(func(t *corev1.PodTemplateSpec) { t.Labels = map[string]string{"kueue.x-k8s.io/queue-name": "big"} })
				refused(t, "Kueue's label on the pods", try(t, misplaced), policy.Name, "move this label")
			}
		})
	})
}
