package gang_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/workload/intent"
	"github.com/muster-dev/muster/workload/kinds"
)

func TestPlanOfAJob(t *testing.T) {
	const ownQueue = `"kai.scheduler/queue":"own"`
	asked, refused := intent.Intent{Gang: new(true)}, intent.Intent{Gang: new(false)}
	kai := func(queue string, minAvailable int32) *plan.Gang {
		return &plan.Gang{Backend: "kai", Scheduler: "kai-scheduler", Queue: queue, MinAvailable: minAvailable}
	}
	for name, test := range map[string]struct {
		labels   string
		intent   intent.Intent
		queue    string
		provider v1alpha1.QueueProvider
		want     *plan.Gang
	}{
		"shards are no gang":                   {},
		"a gang on request":                    {intent: asked, want: kai("", 0)},
		"a queue alone makes nobody wait":      {queue: "research", want: kai("research", 1)},
		"a refusal outweighs a queue":          {intent: refused, queue: "research"},
		"Kueue's queue is not the scheduler's": {intent: asked, queue: "research", provider: v1alpha1.QueueProviderKueue, want: kai("", 0)},
		"the scheduler's own key beats policy": {labels: ownQueue, intent: asked, queue: "research", want: kai("own", 0)},
		"the annotation beats that key":        {labels: ownQueue, intent: intent.Intent{Gang: new(true), Queue: "mine"}, want: kai("mine", 0)},
	} {
		t.Run(name, func(t *testing.T) {
			w, err := kinds.Builtin().Get(batchv1.SchemeGroupVersion.WithKind("Job")).
				Decode(fmt.Appendf(nil, `{"metadata":{"labels":{%s}},"spec":{"parallelism":4}}`, test.labels))
			if err != nil {
				t.Fatal(err)
			}
			var defaults v1alpha1.Defaults
			defaults.Gang.Backend, defaults.Queue.Name, defaults.Queue.Provider = "kai", test.queue, test.provider
			if diff := cmp.Diff(test.want, gang.Plan(w, test.intent, &defaults)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
