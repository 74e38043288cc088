package steering

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/testing/domains"
)

// hold adds the leader of a group of three, at its gate.
func (w *world) hold(name string) {
	leader := domains.Group{Name: name, Pods: 1}
	w.refuse(nil, leader).Held = true
	w.edit(name+"-0", func(pod *corev1.Pod) { pod.Spec.SchedulingGates = []corev1.PodSchedulingGate{domainGate} })
	w.expect(name, "")
}

func (w *world) expect(name, node string) {
	like := fit.NewApplicant(domains.Group{Name: "template", Pods: 1}.Waiting()[0])
	w.Expect(name, []Followers{{First: types.UID(name + "-0"), Node: node, Like: like, Pods: 2}})
}

func (w *world) wantReleased(name, node string) {
	w.t.Helper()
	if pod := w.pod(name + "-0"); len(pod.Spec.SchedulingGates) > 0 || pod.Status.NominatedNodeName != node {
		w.t.Fatalf("%s has the gates %v and is nominated for %q, want none and %q", name, pod.Spec.SchedulingGates, pod.Status.NominatedNodeName, node)
	}
}

func TestALeaderIsReleasedToADomainForItsGroup(t *testing.T) {
	for name, test := range map[string]struct {
		pools string
		taken []string
		want  string
	}{
		"one has room":           {"a2 b3", nil, "b-0"},
		"one will have":          {"a2 b3 c3", []string{"b-0", "b-1", "b-2", "c-0"}, "c-1"},
		"none is large enough":   {"a2 b2", nil, ""},
		"there are no nodes yet": {"", nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, test.pools, func(w *world) {
				w.add(domains.Strangers(test.taken...))
				w.hold("one")
				w.pass(time.Second)
				w.wantReleased("one", test.want)
			})
		})
	}
}

func TestLeadersLeaveRoomForEachOthersFollowers(t *testing.T) {
	inWorld(t, "a5 b6", func(w *world) {
		w.hold("one")
		w.hold("two")
		w.pass(time.Second)
		w.wantReleased("one", "a-0")
		w.wantReleased("two", "b-0")
	})
	inWorld(t, "a5 b6", func(w *world) {
		w.add(domains.Group{Name: "one"}.On("a-0"))
		w.expect("one", "a-0")
		w.hold("two")
		w.pass(time.Second)
		w.wantReleased("two", "b-0")
	})
}

func TestFollowersKeepNoRoomFromAGang(t *testing.T) {
	inWorld(t, "a3", func(w *world) {
		w.add(domains.Group{Name: "one"}.On("a-0"))
		w.expect("one", "a-0")
		w.refuse(volcano, pair)
		w.settle()
		w.wantNominated("pair", "a-1 a-2")
	})
}

func (w *world) wantMarked(want ...string) {
	w.t.Helper()
	got := slices.DeleteFunc([]string{"idle-0", "idle-1"}, func(name string) bool { return w.pod(name).Labels[api.LabelWithPrefix+"urgent"] == "" })
	if strings.Join(got, " ") != strings.Join(want, " ") {
		w.t.Fatalf("the marked pods are %v, want %v", got, want)
	}
}

func TestVictimsAreMarkedForOneTry(t *testing.T) {
	classy := urgent
	classy.Marks = true
	for name, nominated := range map[string]string{"native": "b-0 b-1", "volcano": ""} {
		inWorld(t, "a1 b2", func(w *world) {
			w.add(idle.On("b-0", "b-1"))
			w.refuse(gang.BackendNamed(name), classy)
			w.settle()
			w.wantMarked("idle-0", "idle-1")
			w.wantNominated("urgent", nominated)
			w.pass(2 * tryFor)
			w.wantMarked()

			w.pass(shortestRest)
			w.wantMarked("idle-0", "idle-1")
			w.addPools("c2")
			w.restart()
			w.settle()
			w.wantMarked()
			w.wantNominated("urgent", "c-0 c-1")
		})
	}
}

func TestNoMarkerLetsAGangIntoTwoDomains(t *testing.T) {
	classy := urgent
	classy.Marks = true
	for name, test := range map[string]func(*world){
		"some pods may wait on nodes": func(w *world) { w.refuse(coscheduling, classy) },
		"they are no gang":            func(w *world) { w.refuse(nil, classy) },
		"part of the gang is enough":  func(w *world) { w.refuse(volcano, classy).Needed = 1 },
		"the gang has started elsewhere": func(w *world) {
			w.refuse(volcano, classy)
			w.settle()
			w.wantMarked("idle-0", "idle-1")
			w.Note(classy.Name, nil)
			w.addPools("c2")
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, "b2", func(w *world) {
				w.add(idle.On("b-0", "b-1"))
				test(w)
				w.settle()
				w.wantMarked()
			})
		})
	}
}

func TestFreeRoomEndsTheRestOfASchedulerThatDoesNotPreempt(t *testing.T) {
	classy := urgent
	classy.Marks = true
	inWorld(t, "a1 b2", func(w *world) {
		w.add(idle.On("b-0", "b-1"))
		w.refuse(volcano, classy)
		w.settle()
		w.pass(2 * tryFor)
		w.addPools("c2")
		w.pass(2 * time.Second)
		w.wantNominated("urgent", "c-0 c-1")
	})
}
