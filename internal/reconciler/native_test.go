package reconciler

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/facts"
)

// lacking is a cluster that does not serve one version of an API group.
type lacking struct {
	facts.Cluster
	version string
}

func (l lacking) Lacks(resource schema.GroupVersionResource) bool {
	return resource.GroupVersion().String() == l.version
}

func (w *world) lack(version string) { w.facts = lacking{&w.known, version} }

// podGroupWrites settles, and returns the verbs of the calls for PodGroups.
func (w *world) podGroupWrites() (verbs []string) {
	for _, call := range w.settle() {
		if verb, found := strings.CutSuffix(call, " podgroups"); found {
			verbs = append(verbs, verb)
		}
	}
	return verbs
}

func TestNativeMinimumInEachVersion(t *testing.T) {
	for _, test := range []struct {
		version, lacks        string
		onSuccess, onReplaced []string
	}{
		{"v1alpha2", "v1beta1", nil, []string{"create", "delete"}},
		{"v1beta1", "v1alpha2", []string{"patch"}, nil},
	} {
		t.Run(test.version, func(t *testing.T) {
			w := newWorld(t, "native")
			w.lack("scheduling.k8s.io/" + test.lacks)
			pods := w.run(pyTorchJob("", 3, ""))
			w.change(bind, pods...)
			w.expectGangs(4)
			expectEqual(t, "version", test.version, w.podGroups().resource.Version)
			name := w.made(w.podGroups())[0].Name
			expectEqual(t, "controller", nil, metav1.GetControllerOf(w.get(w.podGroups().resource, name)))

			w.change(succeed, pods[1])
			expectEqual(t, "writes while no pod waits", test.onSuccess, w.podGroupWrites())
			w.deletePods(pods[3])
			w.createPod(w.workload.Roles[1].Last())
			expectEqual(t, "writes for a replacement", test.onReplaced, w.podGroupWrites())
			w.expectGangs(3)
			expectEqual(t, "name", name, w.made(w.podGroups())[0].Name)
		})
	}
}

func TestOnlyKubernetesOwnFinalizerIsRemoved(t *testing.T) {
	w := newWorld(t, "native")
	w.run(job("", jobSpec(2, 2)))
	w.settle()
	resource, name := w.podGroups().resource, w.made(w.podGroups())[0].Name
	w.patch(resource, name, `{metadata: {finalizers: [scheduling.k8s.io/podgroup-protection, example.com/audit]}}`)
	w.expectCalls()

	w.patch(resource, name, `{metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}`)
	w.expectCalls("patch podgroups")
	expectEqual(t, "finalizers", []string{"example.com/audit"}, w.get(resource, name).GetFinalizers())
}

func TestNativeGangHasThePriorityOfItsPods(t *testing.T) {
	classes := func(w *world) (found []string) {
		w.settle()
		for _, podGroup := range w.made(w.podGroups()) {
			found = append(found, fmt.Sprint(podGroup.gang.Min, ":", podGroup.gang.PriorityClass))
		}
		slices.Sort(found)
		return found
	}
	t.Run("whatever the workload says", func(t *testing.T) {
		w := newWorld(t, "native")
		w.submit(mpiJob(2, "runPolicy: {schedulingPolicy: {priorityClass: other}}"))
		for at := range w.workload.Positions() {
			w.createPod(at, func(p *corev1.Pod) { p.Spec.PriorityClassName = "injected" })
		}
		expectEqual(t, "gangs", []string{"3:injected"}, classes(w))

		// Without its feature gate, the API server drops the field.
		w.patch(w.podGroups().resource, w.made(w.podGroups())[0].Name, `{spec: {priorityClassName: null}}`)
		w.expectCalls()
	})
	t.Run("in a gang for each class", func(t *testing.T) {
		w := newWorld(t, "native")
		w.run(strings.Replace(pyTorchJob(`muster.dev/min-available: "3"`, 4, ""), "{spec: {", "{spec: {priorityClassName: high, ", 1))
		expectEqual(t, "gangs", []string{"1:high", "2:"}, classes(w))
	})
}

func TestJobWithItsControllersOwnGangIsNotWaitedFor(t *testing.T) {
	for _, backend := range []string{"native", coscheduling, "volcano"} {
		w := newWorld(t, backend)
		w.submit(manifest("jobset.x-k8s.io/v1alpha2", "JobSet", "", fmt.Sprintf(
			"replicatedJobs: [{name: driver, template: {spec: {%s}}}, {name: workers, template: {spec: {%s}}}]", jobSpec(1, 1), jobSpec(3, 3))))
		w.createPod(w.workload.Roles[0].First())
		w.expectGangs(4)
		w.createPod(w.workload.Roles[1].First(), func(p *corev1.Pod) {
			p.Spec.SchedulingGroup = &corev1.PodSchedulingGroup{PodGroupName: new("own")}
		})
		w.expectGangs(1)
	}
}
