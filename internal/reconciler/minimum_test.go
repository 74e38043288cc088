package reconciler

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestCoschedulingIsToldNoResourcesOfAGangThatMayPreempt(t *testing.T) {
	const named = "parallelism: 2, template: {spec: {priorityClassName: other, containers: [{name: main, resources: {requests: {cpu: 1}}}]}}"
	for name, test := range map[string]struct {
		backend, spec        string
		class, podsPriority  int32
		globalDefault, wants bool
	}{
		"nothing is lower":       {backend: coscheduling, spec: jobSpec(2, 2), class: 10, wants: true},
		"it is the lowest":       {backend: coscheduling, spec: named, class: -10, podsPriority: -10, wants: true},
		"a high class":           {backend: coscheduling, spec: named, class: 10},
		"a high default":         {backend: coscheduling, spec: jobSpec(2, 2), class: 10, globalDefault: true},
		"placeholders are lower": {backend: coscheduling, spec: jobSpec(2, 2), class: -10},
		"a webhook raised pods":  {backend: coscheduling, spec: jobSpec(2, 2), class: 10, podsPriority: 10},
		"Volcano preempts":       {backend: "volcano", spec: named, class: 10, wants: true},
	} {
		w := newWorld(t, test.backend)
		w.known.Priorities = []*schedulingv1.PriorityClass{{ObjectMeta: metav1.ObjectMeta{Name: "other"}, Value: test.class, GlobalDefault: test.globalDefault}}
		w.change(func(p *corev1.Pod) { p.Spec.Priority = &test.podsPriority }, w.run(job("", test.spec))...)
		w.expectGangs(2)
		expectEqual(t, name, test.wants, len(w.made(w.podGroups())[0].gang.Resources) > 0)
	}
}

func TestElasticGangNeedsOnlyItsLowerBound(t *testing.T) {
	for _, backend := range []string{coscheduling, "volcano", "kai"} {
		w := newWorld(t, backend)
		w.run(pyTorchJob("", 3, "elasticPolicy: {minReplicas: 2, maxReplicas: 4}, runPolicy: {schedulingPolicy: {minResources: {cpu: 99}}}"))
		w.expectGangs(2)
		if resources := w.made(w.podGroups())[0].gang.Resources; resources.Cpu().Value() == 99 {
			t.Errorf("%s waits for the resources of the whole job", backend)
		}
		w.edit("{spec: {elasticPolicy: {minReplicas: 1}}}")
		w.expectGangs(1)
	}
}

func TestSweepThatWasPlannedAsAGangWaitsForNobody(t *testing.T) {
	for _, spec := range []string{jobSpec(1, 1), jobSpec(2, 6)} {
		w := newWorld(t, coscheduling)
		w.run(jobSet(`muster.dev/gang: "true"`, 4, spec))
		// What is left is the plan that an earlier release made unasked.
		w.patch(w.key.kind.GroupVersionResource(), w.key.name, `{metadata: {annotations: {muster.dev/gang: null}}}`)
		w.expectGangs(1)
	}
}

func TestQueuedSweepHasAMinimumOfOne(t *testing.T) {
	w := newWorld(t, "volcano")
	w.defaults.Queue.Name = "research"
	w.run(jobSet("", 4, jobSpec(1, 1)))
	w.expectGangs(1)
	expectEqual(t, "queue", "research", w.made(w.podGroups())[0].gang.Queue)
}
