package defaulting_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/testing/build"
)

const taskName = "volcano.sh/task-spec"

func gangOf(kind string) build.Builder {
	return build.New(kind).Pods(3).Annotate(api.AnnotationGang, "true")
}

func podsOn(t *testing.T, backend string, b build.Builder) []*corev1.Pod {
	t.Helper()
	return podsOf(t, create(t, b, defaultsOf("gang: {backend: "+backend+"}")))
}

func annotated(key, value string) func(*corev1.PodTemplateSpec) {
	return func(template *corev1.PodTemplateSpec) { metav1.SetMetaDataAnnotation(&template.ObjectMeta, key, value) }
}

func TestPodsThatMayNeedDifferentNodesShareNoVolcanoTask(t *testing.T) {
	for _, kind := range build.Kinds() {
		named := func(b build.Builder) int {
			return len(slices.DeleteFunc(podsOn(t, "volcano", b), func(pod *corev1.Pod) bool { return pod.Annotations[taskName] == "" }))
		}
		b := gangOf(kind).Set("spec.completionMode", `"Indexed"`)
		if kind != "Job" {
			b = gangOf(kind)
		}
		equal(t, kind+" with pods that are alike", 3, named(b))
		for what, particular := range map[string]build.Builder{
			"one domain":          b.Annotate(api.AnnotationSameTopology, "rack"),
			"an exclusive domain": b.Annotate(api.AnnotationExclusiveTopology, "rack"),
			"the user's own name": b.Annotate(api.AnnotationSameTopology, "rack").Template(annotated(taskName, "mine")),
			"the user's affinity": b.Template(func(t *corev1.PodTemplateSpec) {
				t.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{}}
			}),
			"a spread": b.Template(func(t *corev1.PodTemplateSpec) {
				t.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{TopologyKey: "rack"}}
			}),
			"Kueue's gate": b.Template(func(t *corev1.PodTemplateSpec) {
				t.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "kueue.x-k8s.io/topology"}}
			}),
		} {
			if got := named(particular); got > 1 {
				t.Errorf("%s with %s: %d pods have a task name", kind, what, got)
			}
		}
	}
}

func TestOnlyTheFirstOfSeveralLeadersKeepsItsTask(t *testing.T) {
	var tasks []string
	for _, pod := range podsOn(t, "volcano", build.New("JobSet").Groups(2).Annotate(api.AnnotationExclusiveTopology, "rack").Template(annotated(taskName, "mine"))) {
		tasks = append(tasks, pod.Annotations[taskName])
	}
	equal(t, "tasks", []string{"mine", "", "", ""}, tasks)
}

func TestTokenRequest(t *testing.T) {
	for _, kind := range build.Kinds() {
		b := gangOf(kind)
		for name, test := range map[string]struct {
			backend     string
			b           build.Builder
			cpu, memory string
		}{
			"no requests":             {"volcano", b, "1m", "0"},
			"the user wrote zero":     {"volcano", b.Request("cpu", "0"), "0", "1Mi"},
			"a limit is a request":    {"volcano", b.Limit("nvidia.com/gpu", "1"), "0", "0"},
			"nobody waits":            {"volcano", b.Annotate(api.AnnotationMinAvailable, "1"), "0", "0"},
			"no gang":                 {"volcano", b.Annotate(api.AnnotationGang, "false"), "0", "0"},
			"a scheduler that counts": {"kai", b, "0", "0"},
		} {
			pods := podsOn(t, test.backend, test.b)
			plain := slices.IndexFunc(pods, func(pod *corev1.Pod) bool { return len(pod.Spec.InitContainers) == 0 }) // An operator's has requests.
			requests := pods[plain].Spec.Containers[0].Resources.Requests
			equal(t, kind+": "+name, []string{test.cpu, test.memory}, []string{requests.Cpu().String(), requests.Memory().String()})
		}
	}
}

func TestNativeGangIsOnThePodsAndNotInTheTemplate(t *testing.T) {
	for _, kind := range build.Kinds() {
		w := create(t, gangOf(kind), defaultsOf("gang: {backend: native}"))
		equal(t, kind+"'s template", nil, w.Roles[0].Template.Spec.SchedulingGroup) // There it would bar a resize.
		for _, pod := range podsOf(t, w) {
			equal(t, kind, &corev1.PodSchedulingGroup{PodGroupName: new(pod.Labels[api.LabelPodGroup])}, pod.Spec.SchedulingGroup)
		}
	}
}

func TestPodInTheJobControllersGangIsNeitherMovedNorGated(t *testing.T) {
	w := create(t, gangOf("Job").Annotate(api.AnnotationStart, "leader-ready"), defaultsOf("gang: {backend: native}"))
	pod := w.Pod(w.Roles[0].Last())
	equal(t, "gates outside of it", 1, len(admit(t, pod.DeepCopy()).Spec.SchedulingGates))

	pod.Spec.SchedulingGroup = &corev1.PodSchedulingGroup{PodGroupName: new("own")}
	admit(t, pod)
	equal(t, "gangs", []string{"own", ""}, []string{*pod.Spec.SchedulingGroup.PodGroupName, pod.Labels[api.LabelPodGroup]})
	equal(t, "gates", 0, len(pod.Spec.SchedulingGates))
}

func TestWorkloadIsLeftToTheSchedulersGrouper(t *testing.T) {
	const zones, level = "kai.scheduler/topology", "kai.scheduler/topology-required-placement"
	inOneZone := func(template *corev1.PodTemplateSpec) {
		annotated(zones, "zones")(template)
		annotated(level, "zone")(template)
	}
	eachJob := func(annotations string) build.Builder {
		b := build.New("JobSet").Groups(2)
		return b.Set("spec.replicatedJobs."+b.Workload().Roles[0].Name+".template.metadata", `{"annotations":{`+annotations+`}}`)
	}
	for name, test := range map[string]struct {
		backend string
		b       build.Builder
		left    bool
	}{
		"segments of a LeaderWorkerSet": {"kai", build.New("LeaderWorkerSet").Template(annotated("kai.scheduler/segment-size", "2")), true},
		"segments of a PyTorchJob":      {"kai", build.New("PyTorchJob").Template(annotated("kai.scheduler/segment-size", "2")), true},
		"a Job has no segments":         {"kai", gangOf("Job").Template(annotated("kai.scheduler/segment-size", "2")), false},
		"a topology for each Job":       {"kai", eachJob(`"` + zones + `":"zones","` + level + `":"zone"`), true},
		"a topology without a level":    {"kai", eachJob(`"` + zones + `":"zones"`), false},
		"a topology for one role":       {"kai", build.New("PyTorchJob").Leader(inOneZone), true},
		"a topology for all roles":      {"kai", build.New("PyTorchJob").Template(inOneZone), false},
		"KAI's minimum for each Job":    {"kai", eachJob(`"kai.scheduler/batch-min-member":"1"`), true},
		"KAI's minimum of Jobs":         {"kai", build.New("JobSet").Annotate("kai.scheduler/batch-min-member", "1"), true},
		"Volcano's for each Job":        {"volcano", eachJob(`"scheduling.volcano.sh/group-min-member":"1"`), true},
		"another scheduler's words":     {"volcano", eachJob(`"kai.scheduler/batch-min-member":"1"`), false},
	} {
		t.Run(name, func(t *testing.T) {
			for _, pod := range podsOf(t, create(t, test.b, defaultsOf("gang: {backend: "+test.backend+"}\nqueue: {name: research}"))) {
				equal(t, "left", test.left, pod.Labels[api.LabelPodGroup] == "")
				equal(t, "scheduler", map[string]string{"kai": "kai-scheduler", "volcano": "volcano"}[test.backend], pod.Spec.SchedulerName)
				equal(t, "the pod names the queue", test.left, pod.Labels["kai.scheduler/queue"]+pod.Annotations["scheduling.volcano.sh/queue-name"] == "research")
			}
		})
	}
}

func TestNoPodIsHeldBackFromAGangOfTheSchedulersMaking(t *testing.T) {
	for _, kind := range []string{"JobSet", "LeaderWorkerSet", "PyTorchJob"} {
		b := build.New(kind).Annotate(api.AnnotationStart, "leader-ready").Template(annotated("kai.scheduler/segment-size", "2"))
		for backend, want := range map[string]bool{"kai": false, "volcano": true} {
			w := create(t, b, defaultsOf("gang: {backend: "+backend+"}"))
			held := w.Groups[0].LeaderFirst || len(podsOf(t, w)[1].Spec.SchedulingGates) > 0
			equal(t, kind+" on "+backend, want, held)
		}
	}
}
