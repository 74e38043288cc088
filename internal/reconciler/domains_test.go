package reconciler

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/api"
)

const sameRack = api.AnnotationSameTopology + ": rack"

// steered makes a pass, and describes what that hands to the steerer.
func (w *world) steered() (gangs []string) {
	w.settle()
	p := pass{reconciler: w.reconciler, key: w.key, memory: w.memories.recall(w.key)}
	if err := p.run(w.t.Context()); err != nil {
		w.t.Fatal(err)
	}
	for _, g := range p.steered {
		gangs = append(gangs, fmt.Sprintf("gang %t, %d of %d, started %t", g.Backend != nil, g.Needed, len(g.Pods), g.Started))
	}
	return slices.Sorted(slices.Values(gangs))
}

func TestWhatIsHandedToTheSteerer(t *testing.T) {
	nominate := func(by string) func(*world, []*corev1.Pod) {
		return func(w *world, pods []*corev1.Pod) {
			w.change(func(p *corev1.Pod) {
				p.Status.NominatedNodeName = "node"
				metav1.SetMetaDataAnnotation(&p.ObjectMeta, api.AnnotationNominatedNode, by)
			}, pods[0])
		}
	}
	refuseLast := func(w *world, pods []*corev1.Pod) { w.change(refuse, pods[len(pods)-1]) }
	twoJobs := jobSet(sameRack, 2, jobSpec(2, 2))
	for name, test := range map[string]struct {
		backend, manifest string
		change            func(*world, []*corev1.Pod)
		want              []string
	}{
		"a gang that was not refused": {"volcano", twoJobs, func(*world, []*corev1.Pod) {}, nil},
		"one that was":                {"volcano", twoJobs, refuseLast, []string{"gang true, 4 of 4, started false"}},
		"one without a topology":      {"volcano", jobSet("", 2, jobSpec(2, 2)), refuseLast, nil},
		"one with a minimum": {
			"kai", jobSet(sameRack+", "+api.AnnotationMinAvailable+`: "3"`, 2, jobSpec(2, 2)), refuseLast, []string{"gang true, 3 of 4, started false"},
		},
		"one that is short of members": {"volcano", twoJobs, func(w *world, pods []*corev1.Pod) { refuseLast(w, pods); w.deletePods(pods[0]) }, nil},
		"one that has started": {"volcano", twoJobs, func(w *world, pods []*corev1.Pod) {
			refuseLast(w, pods)
			w.change(bind, pods[:2]...)
		}, []string{"gang true, 2 of 2, started true"}},
		"a group in no gang": {"none", twoJobs, func(w *world, pods []*corev1.Pod) {
			w.change(release, pods...)
			refuseLast(w, pods)
		}, []string{"gang false, 2 of 2, started false"}},
		"a nomination that is left":    {"volcano", twoJobs, nominate("node"), []string{"gang true, 4 of 4, started false"}},
		"a nomination of someone else": {"volcano", twoJobs, nominate("other"), nil},
	} {
		w := newWorld(t, test.backend)
		test.change(w, w.run(test.manifest))
		expectEqual(t, name, test.want, w.steered())
	}
}

func TestANativeGangInOneDomainIsBornWithItsConstraint(t *testing.T) {
	for name, test := range map[string]struct{ manifest, want string }{
		"one group":      {jobSet(sameRack, 1, jobSpec(2, 2)), "[map[key:rack]]"},
		"two roles":      {pyTorchJob(sameRack, 2, ""), "[map[key:rack]]"},
		"no topology":    {jobSet("", 1, jobSpec(2, 2)), "[]"},
		"two groups":     {jobSet(sameRack, 2, jobSpec(2, 2)), "[]"},
		"it may preempt": {strings.Replace(jobSet(sameRack, 1, jobSpec(2, 2)), "containers:", "priorityClassName: urgent, containers:", 1), "[]"},
	} {
		w := newWorld(t, "native")
		w.run(test.manifest)
		w.settle()
		constraint, _, _ := unstructured.NestedSlice(w.list(w.podGroups().resource)[0].Object, "spec", "schedulingConstraints", "topology")
		expectEqual(t, name, test.want, fmt.Sprint(constraint))
	}
}
