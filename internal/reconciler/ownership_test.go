package reconciler

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/workload"
)

func forgePlan(from, to string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Annotations[api.AnnotationPlan] = strings.Replace(p.Annotations[api.AnnotationPlan], from, to, 1)
	}
}

func TestPodThatIsNotTheWorkloadsOwnCallsForNothing(t *testing.T) {
	manifests := map[string]string{
		"Job": job("", jobSpec(2, 2)), "JobSet": jobSet("", 1, jobSpec(2, 2)), "LWS": leaderWorkerSet(1, 2),
		"MPIJob": mpiJob(2, ""), "PyTorchJob": pyTorchJob("", 2, ""),
	}
	forgeries := map[string]func(*corev1.Pod){
		"no owner":           func(p *corev1.Pod) { p.OwnerReferences = nil },
		"another UID":        func(p *corev1.Pod) { p.OwnerReferences[0].UID = "other" },
		"another kind":       func(p *corev1.Pod) { p.OwnerReferences[0].Kind = "ReplicaSet" },
		"another API group":  func(p *corev1.Pod) { p.OwnerReferences[0].APIVersion = "example.com/v1" },
		"not the controller": func(p *corev1.Pod) { p.OwnerReferences[0].Controller = nil },
	}
	for kind, text := range manifests {
		for name, forge := range forgeries {
			t.Run(kind+"/"+name, func(t *testing.T) {
				w := newWorld(t, coscheduling)
				w.submit(text)
				w.change(forge, w.createPod(w.workload.Roles[0].First()))
				w.expectGangs()
				expectEqual(t, "Services", 0, len(w.made(services)))
			})
		}
	}
}

func TestLinkOfSomeoneElseBreaksTheChain(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.submit(jobSet("", 1, jobSpec(2, 2)))
	w.createPods()
	w.patch(jobKind.GroupVersionResource(), "train-workers-0", `{metadata: {ownerReferences: null}}`)
	w.expectCalls("get jobs")
	w.time.SetTime(w.time.Now().Add(time.Second))
	_ = w.pass()
	expectEqual(t, "calls of a second pass", nil, w.calls())
}

func TestPodsPlanIsNotBelieved(t *testing.T) {
	for name, test := range map[string]struct {
		forge func(*corev1.Pod)
		want  []int32
	}{
		"a smaller minimum": {forgePlan(`"gang":{`, `"gang":{"minAvailable":1,"budget":true,`), []int32{4}},
		"another stage":     {forgePlan(`"gang":{`, `"gang":{"stage":"mine",`), nil},
		"another back end":  {forgePlan(`"backend":"scheduler-plugins"`, `"backend":"volcano"`), []int32{4}},
		"another attempt":   {func(p *corev1.Pod) { p.Labels["jobset.sigs.k8s.io/restart-attempt"] = "7" }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, coscheduling)
			w.submit(jobSet("", 2, jobSpec(2, 2)))
			w.createPod(w.workload.Roles[0].First())
			w.deletePods(&w.listPods()[0]) // Its Job stays.
			w.edit(`{}`)
			w.createPod(w.workload.Roles[0].First(), test.forge)
			w.expectGangs(test.want...)
			expectEqual(t, "other objects", 0, len(w.made(budgets))+len(w.made(podGroups[gang.BackendNamed("volcano")])))
		})
	}
}

func TestExtraPodsCannotShrinkAGang(t *testing.T) {
	for name, text := range map[string]string{"Job": job("", jobSpec(3, 3)), "PyTorchJob": pyTorchJob("", 2, ""), "MPIJob": mpiJob(2, "")} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, coscheduling)
			w.run(text)
			last := w.workload.Roles[len(w.workload.Roles)-1]
			w.createPod(last.Last(), succeed, func(p *corev1.Pod) { p.Name = "forged-1" })
			w.createPod(workload.Position{Role: last, Index: 9}, succeed)
			w.expectGangs(3)
		})
	}
}

func TestStatefulSetsSayWhichGroupsExist(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.run(leaderWorkerSet(1, 2))
	w.expectGangs(2)

	w.time.SetTime(w.time.Now().Add(time.Second))
	extra := w.createPod(workload.Position{Role: w.workload.Roles[0], Replica: 1})
	w.expectGangs(2)

	w.patch(statefulSets, "train", `{spec: {replicas: 2}}`) // A surge.
	w.time.SetTime(w.time.Now().Add(time.Second))
	w.expectGangs(2, 2)

	w.deletePods(extra)
	w.expectGangs(2)
}

func TestFollowerMustBelongToItsOwnLeader(t *testing.T) {
	w := newWorld(t, coscheduling)
	w.submit(leaderWorkerSet(1, 2))
	leader := w.createPod(w.workload.Roles[0].First())
	set := parse("{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: train-5, uid: forged}, spec: {replicas: 9}}")
	for _, controller := range []*metav1.OwnerReference{
		metav1.NewControllerRef(w.workload.Meta, w.key.kind.GroupVersionKind), metav1.NewControllerRef(leader, podKind.GroupVersionKind),
	} {
		set.SetOwnerReferences([]metav1.OwnerReference{*controller})
		w.store(statefulSets, set)
		forged := w.createPod(workload.Position{Role: w.workload.Roles[0], Replica: 5, Index: 1})
		w.restart()
		w.expectGangs(2)
		w.deletePods(forged)
	}
}

func TestPodWithAPlanThatCannotBeUsedIsIgnored(t *testing.T) {
	for _, text := range []string{"", "{", "null", `{"v":1}`, `{"v":1,"apiVersion":"batch/v1","kind":"Job","gang":{"backend":"unknown"}}`} {
		w := newWorld(t, coscheduling)
		w.submit(job("", "parallelism: 2, template: $POD"))
		w.change(func(p *corev1.Pod) { p.Annotations[api.AnnotationPlan] = text }, w.createPod(w.workload.Roles[0].First()))
		expectEqual(t, fmt.Sprintf("calls for the plan %q", text), nil, w.settle())
	}
}
