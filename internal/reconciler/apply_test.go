package reconciler

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/prometheus/client_golang/prometheus/testutil"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clienttesting "k8s.io/client-go/testing"

	"github.com/muster-dev/muster/api"
)

var createAll = []string{"create poddisruptionbudgets", "create podgroups", "create services"}

// withAll is a Job that needs one object of each dependent.
func withAll(t *testing.T, backend string, size int) (*world, []*corev1.Pod) {
	w := newWorld(t, backend)
	w.defaults.Gang.DisruptionBudget = new(true)
	return w, w.run(job("", jobSpec(size, size)))
}

func TestObjectsOfAJob(t *testing.T) {
	w, pods := withAll(t, coscheduling, 3)
	w.expectCalls(createAll...)
	gang, service := pods[0].Labels[api.LabelPodGroup], w.made(services)[0]
	expectEqual(t, "Service", pods[0].Spec.Subdomain, service.Name)
	expectEqual(t, "its spec", fmt.Sprintf(`{"selector":{"muster.dev/group":%q},"clusterIP":"None","publishNotReadyAddresses":true}`,
		pods[0].Labels[api.LabelGroup]), string(service.spec))
	expectEqual(t, "budget", fmt.Sprintf(`{"minAvailable":3,"selector":{"matchLabels":{"muster.dev/pod-group":%q}}}`, gang), string(w.made(budgets)[0].spec))
	expectEqual(t, "owner", []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: "train", UID: w.workload.Meta.UID, Controller: new(true)}},
		w.get(w.podGroups().resource, gang).GetOwnerReferences())
	w.expectEvent("Normal CreatedPodGroup Created PodGroup " + gang)
}

func TestNothingIsMadeBeforeTheFirstPod(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.submit(job("", jobSpec(3, 3)))
	w.expectCalls()
	w.createPod(w.workload.Roles[0].First())
	w.expectGangs(3)
}

func TestSettledWorkloadCostsNoCall(t *testing.T) {
	for _, backend := range []string{coscheduling, "volcano", "kai"} {
		w, pods := withAll(t, backend, 3)
		w.settle()
		w.change(becomeReady, pods...)
		w.expectCalls()
		w.restart()
		w.expectCalls()
	}
}

func TestThousandPodsCostAHandfulOfCalls(t *testing.T) {
	for name, test := range map[string]struct {
		manifest string
		want     []string
	}{
		"Job":    {job("", jobSpec(1000, 1000)), []string{"create podgroups", "create services"}},
		"JobSet": {jobSet("", 250, jobSpec(4, 4)), []string{"create podgroups"}},
		"LWS":    {leaderWorkerSet(1, 1000), []string{"create podgroups", "get statefulsets", "get statefulsets"}},
		"MPIJob": {mpiJob(999, ""), []string{"create podgroups", "get jobs"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, coscheduling)
			pods := w.run(test.manifest)
			w.expectCalls(test.want...)
			w.change(becomeReady, pods...)
			w.expectCalls()
			w.expectGangs(1000)
		})
	}
}

func TestLargeGangFollowsSuccessInStepsUntilAPodWaits(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(pyTorchJob("", 99, ""))
	w.change(bind, pods...)
	w.expectGangs(100)
	w.change(succeed, pods[60:]...)
	w.expectCalls()
	w.change(succeed, pods[50:]...)
	w.expectGangs(50)
	w.change(succeed, pods[45:]...)
	w.deletePods(pods[1])
	w.createPod(w.workload.Roles[1].First())
	w.expectGangs(45)
}

func TestWriteIsNotRepeatedWhileTheCacheLags(t *testing.T) {
	w, _ := withAll(t, coscheduling, 2)
	w.catchUp()
	utilruntime.Must(errors.Join(w.pass(), w.pass()))
	expectEqual(t, "calls", createAll, slices.Sorted(slices.Values(w.calls())))

	// The PodGroup is deleted before any pass has seen it.
	w.remove(w.podGroups().resource, w.made(w.podGroups())[0].Name)
	w.expectCalls()
	w.time.SetTime(w.time.Now().Add(w.revisit))
	w.expectCalls("create podgroups")
}

func TestObjectsGoWhenTheWorkloadHasStoppedAndItsPodsToo(t *testing.T) {
	for name, stop := range map[string]string{
		"suspended":     `{spec: {suspend: true}}`,
		"failed":        `{status: {conditions: [{type: Failed, status: "True"}]}}`,
		"being deleted": `{metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			w, pods := withAll(t, coscheduling, 2)
			w.settle()
			w.edit(stop)
			w.expectCalls("delete poddisruptionbudgets")
			w.change(fail, pods...)
			w.restart()
			w.expectCalls("delete podgroups", "delete services")
			expectEqual(t, "memories", 1, len(w.memories.byKey))
			w.deletePods(pods...)
			w.expectCalls()
			expectEqual(t, "memories", 0, len(w.memories.byKey))
		})
	}
}

func TestObjectsStayWhileAJobWaitsToReplaceAllItsPods(t *testing.T) {
	w, pods := withAll(t, coscheduling, 2)
	w.settle()
	w.deletePods(pods...)
	w.expectCalls()
}

func TestOrphansGoWithTheLastPod(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(mpiJob(2, ""))
	w.settle()
	w.patch(w.podGroups().resource, w.made(w.podGroups())[0].Name, `{metadata: {ownerReferences: null}}`)
	w.remove(w.key.kind.GroupVersionResource(), "train")
	w.expectGangs(3)
	w.deletePods(pods...)
	w.expectGangs()
}

func TestLeftoversOfAnEarlierWorkloadAreReplaced(t *testing.T) {
	w := newWorld(t, coscheduling)
	pods := w.run(mpiJob(1, ""))
	w.settle()
	w.deletePods(pods...)
	before := w.made(w.podGroups())[0]
	w.remove(jobKind.GroupVersionResource(), "train-launcher")

	w.run(mpiJob(4, ""))
	w.expectGangs(5)
	after := w.made(w.podGroups())[0]
	expectEqual(t, "name", before.Name, after.Name)
	expectEqual(t, "owner", w.workload.Meta.UID, after.controller.UID)
}

func TestEditsByHandAreUndoneAndOtherFieldsKept(t *testing.T) {
	w, _ := withAll(t, "volcano", 3)
	w.settle()
	resource, name := w.podGroups().resource, w.made(w.podGroups())[0].Name
	w.patch(resource, name, `{spec: {queue: default, networkTopology: {mode: soft}}, status: {phase: Running}}`)
	w.expectCalls()

	want := w.get(resource, name)
	w.patch(resource, name, `{spec: {minMember: 7, minResources: {memory: 1Ti}}}`)
	w.expectCalls("patch podgroups")
	expectEqual(t, "PodGroup", want, w.get(resource, name))

	w.patch(resource, name, `{metadata: {labels: null}}`)
	w.expectCalls("create podgroups", "get podgroups", "patch podgroups")
	expectEqual(t, "PodGroup", want, w.get(resource, name))
}

func TestWorkloadThatHasLostItsLabelIsStillServed(t *testing.T) {
	w, _ := withAll(t, coscheduling, 3)
	w.edit(`{metadata: {labels: null}}`)
	w.expectGangs(3)
	expectEqual(t, "next pass", slowestRetry, w.revisit)
}

func TestServiceOfSomeoneElseIsNotTakenOver(t *testing.T) {
	w, pods := withAll(t, coscheduling, 2)
	theirs := parse(fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: %s, labels: {muster.dev/managed: "true"}}, spec: {selector: {app: other}}}`, pods[0].Spec.Subdomain))
	w.store(services.resource, theirs)
	w.catchUp()
	if err := w.pass(); !errors.Is(err, errNameTaken) {
		t.Errorf("got %v, want %v", err, errNameTaken)
	}
	w.expectEvent("Warning FailedCreate Cannot create Service " + theirs.GetName() + ": one of that name exists")
	expectEqual(t, "PodGroups", 1, len(w.made(w.podGroups())))

	w.edit(`{spec: {suspend: true}}`)
	w.deletePods(pods...)
	w.settle()
	expectEqual(t, "their Service", theirs, w.get(services.resource, theirs.GetName()))
}

func TestNothingIsCreatedInANamespaceThatIsNotEnabled(t *testing.T) {
	w, _ := withAll(t, coscheduling, 2)
	utilruntime.Must(w.cluster.Update(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	w.expectCalls()
}

func TestFailedWriteIsCountedAnnouncedAndRetried(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.run(leaderWorkerSet(3*mostFailures, 1))
	refusing := true
	w.api.PrependReactor("create", "podgroups", func(clienttesting.Action) (bool, runtime.Object, error) {
		return refusing, nil, errors.New("100%d closed " + strings.Repeat("é", longestNote))
	})
	count := func(result string) float64 {
		return testutil.ToFloat64(writes.WithLabelValues("PodGroup", "create", result))
	}
	failures, successes := count("failure"), count("success")

	w.catchUp()
	if w.pass() == nil {
		t.Error("the pass asks for no retry")
	}
	expectEqual(t, "failures", mostFailures, count("failure")-failures)
	if note := strings.TrimPrefix(<-w.recorder.Events, "Warning FailedCreate "); len(note) > longestNote || !utf8.ValidString(note) {
		t.Errorf("the API server would refuse the note %q", note)
	}
	w.expectEvent("100%d closed")

	refusing = false
	w.settle()
	expectEqual(t, "successes", 3*mostFailures, count("success")-successes)
}
