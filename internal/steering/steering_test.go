package steering

import (
	"errors"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/testing/domains"
)

var (
	pair   = domains.Group{Name: "pair", Pods: 2}
	idle   = domains.Group{Name: "idle", Exclusive: true}
	urgent = domains.Group{Name: "urgent", Pods: 2, Exclusive: true, Priority: 9}
)

func TestAPassingRefusalCostsNoCall(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		w.refuse(volcano, pair)
		w.pass(grace / 2)
		w.Note(pair.Name, nil)
		w.pass(time.Minute)
		if calls := w.builtin.Actions(); len(calls) > 0 {
			t.Errorf("calls: %v", calls)
		}
	})
}

func TestAGangWaitsUntouchedUntilADomainFrees(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		w.add(domains.Strangers("b-0"))
		w.refuse(volcano, pair)
		if w.pass(5 * time.Minute); w.writes() > 0 {
			t.Errorf("%d writes", w.writes())
		}
		w.remove("on-b-0")
		w.pass(2 * time.Second)
		w.wantNominated("pair", "b-0 b-1")
		if w.writes() != pair.Pods {
			t.Errorf("%d writes, want one for each pod", w.writes())
		}

		w.Note(pair.Name, nil)
		if w.pass(idleAfter + time.Second); w.watches != nil {
			t.Error("the watches still run")
		}
	})
}

func TestTwoGangsGetDifferentRoomAndTheUrgentOneChoosesFirst(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		w.refuse(volcano, pair)
		w.refuse(volcano, urgent)
		w.settle()
		w.wantNominated("urgent", "b-0 b-1")
		w.wantNominated("pair", "")
		w.addPools("c2")
		w.pass(2 * time.Second)
		w.wantNominated("pair", "c-0 c-1")
	})
}

func TestTriesGoRoundTheDomainsWithRestsForAnAutoscaler(t *testing.T) {
	inWorld(t, "a2 b2 c2", func(w *world) {
		w.refuse(volcano, pair)
		w.settle()
		w.wantNominated("pair", "a-0 a-1")
		w.pass(tryFor)
		w.wantNominated("pair", "b-0 b-1")
		w.pass(tryFor)
		w.wantNominated("pair", "")
		w.pass(shortestRest)
		w.wantNominated("pair", "c-0 c-1")

		before := w.writes()
		w.pass(time.Hour)
		if writes := w.writes() - before; writes > 32*2*pair.Pods {
			t.Errorf("%d writes in an hour", writes)
		}
	})
}

func TestARestartKeepsANominationOrTakesItBack(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		w.refuse(volcano, pair)
		w.settle()
		w.restart()
		w.settle()
		if w.wantNominated("pair", "b-0 b-1"); w.writes() != pair.Pods {
			t.Errorf("%d writes, want no new one", w.writes())
		}
		w.add(domains.Strangers("b-0"))
		w.restart()
		w.settle()
		w.wantNominated("pair", "")
	})
}

func TestAQueuedGangTakesNoRoom(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		w.refuse(volcano, urgent).Queued = true
		w.refuse(volcano, pair)
		w.settle()
		w.wantNominated("urgent", "")
		w.wantNominated("pair", "b-0 b-1")
	})
}

func TestANominationThatTheSchedulerClearsIsPutBack(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		w.refuse(coscheduling, pair)
		w.settle()
		w.edit("pair-1", func(pod *corev1.Pod) { pod.Status.NominatedNodeName = "" })
		w.pass(repairAfter)
		w.wantNominated("pair", "b-0 b-1")
	})
}

func TestTheSchedulersOwnNominationStays(t *testing.T) {
	inWorld(t, "a2 b2", func(w *world) {
		w.refuse(coscheduling, urgent)
		w.edit("urgent-0", func(pod *corev1.Pod) { pod.Status.NominatedNodeName = "b-1" })
		w.restart(domains.Namespace) // Its victim is in a namespace that cannot be seen.
		w.pass(time.Minute)
		w.wantNominated("urgent", "b-1")
	})
}

func TestWaiversLastThroughAPreemptionAndNoLonger(t *testing.T) {
	inWorld(t, "a2", func(w *world) {
		w.add(idle.On("a-0", "a-1"))
		w.refuse(coscheduling, urgent)
		w.settle()
		w.wantWaivers("idle-0:urgent", "idle-1:urgent", "urgent-0:idle", "urgent-1:idle")

		w.edit("idle-0", func(pod *corev1.Pod) { pod.DeletionTimestamp = new(metav1.NewTime(w.clock.Now().Add(5 * time.Minute))) })
		for range 2 {
			w.pass(2 * time.Minute)
			w.wantWaivers("idle-0:urgent", "idle-1:urgent", "urgent-0:idle", "urgent-1:idle")
			w.wantNominated("urgent", "a-0 a-1")
			w.restart()
		}

		w.remove("idle-0")
		w.add(domains.Group{Name: "top", Priority: 99}.On("a-0"))
		w.pass(tryFor + 2*time.Second)
		w.wantWaivers("idle-1:urgent")
		w.wantNominated("urgent", "")
	})
}

func TestSchedulersThatEvictAcrossNodesNeedNoWaiver(t *testing.T) {
	for name, want := range map[string]string{"kai": "a-0 a-1", "volcano": ""} {
		inWorld(t, "a2", func(w *world) {
			w.add(idle.On("a-0", "a-1"))
			w.refuse(gang.BackendNamed(name), urgent)
			w.settle()
			w.wantWaivers()
			w.wantNominated("urgent", want)
		})
	}
}

func TestAFailedWriteIsToldAndMadeAgain(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		refusing := true
		w.builtin.PrependReactor("patch", "pods", func(clienttesting.Action) (bool, runtime.Object, error) { return refusing, nil, errors.New("no right") })
		w.refuse(volcano, pair)
		w.settle()
		refusing = false
		w.pass(retryAfter)
		if w.wantNominated("pair", "b-0 b-1"); !slices.Equal(w.events, []string{"FailedUpdate", "DomainNominated"}) {
			t.Errorf("events: %v", w.events)
		}
	})
}

// describePools gives KAI a Topology, and the gang a PodGroup. It returns a look at that one's level and mark.
func (w *world) describePools(spec string) func() [2]string {
	podGroups := w.objects.Resource(kai.PodGroupResource()).Namespace(domains.Namespace)
	var topology, podGroup unstructured.Unstructured
	w.must(yaml.Unmarshal([]byte("{apiVersion: kai.scheduler/v1alpha1, kind: Topology, metadata: {name: net}, spec: {levels: [{nodeLabel: "+domains.Key+"}]}}"), &topology))
	w.must(yaml.Unmarshal([]byte("{apiVersion: scheduling.run.ai/v2alpha2, kind: PodGroup, metadata: {name: pair}, spec: {"+spec+"}}"), &podGroup))
	w.must(w.objects.Tracker().Create(kai.Traits().Placing.Topologies.Resource, &topology, ""))
	_, err := podGroups.Create(w.ctx, &podGroup, metav1.CreateOptions{})
	w.must(err)
	return func() [2]string {
		stored, err := podGroups.Get(w.ctx, "pair", metav1.GetOptions{})
		w.must(err)
		level, _, _ := unstructured.NestedString(stored.Object, "spec", "topologyConstraint", "requiredTopologyLevel")
		return [2]string{level, stored.GetAnnotations()[api.AnnotationConfinedTo]}
	}
}

func TestTheSchedulersOwnAPIComesFirstAndGoesIfItDoesNotHelp(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		constraint, noted := w.describePools(""), w.refuse(kai, pair)
		w.settle()
		if w.wantNominated("pair", ""); constraint() != [2]string{domains.Key, domains.Key} {
			t.Fatalf("the constraint is %q", constraint())
		}
		noted.Confined = true
		w.pass(headStart)
		w.wantNominated("pair", "b-0 b-1")
		if w.pass(tryFor); constraint() != [2]string{} {
			t.Errorf("the constraint is still %q", constraint())
		}
	})
}

func TestTheUsersConstraintStays(t *testing.T) {
	inWorld(t, "a1 b2", func(w *world) {
		constraint := w.describePools("topologyConstraint: {topology: mine, requiredTopologyLevel: rack}")
		w.refuse(kai, pair)
		if w.pass(time.Minute); constraint() != [2]string{"rack"} {
			t.Errorf("the constraint is %q", constraint())
		}
	})
}
