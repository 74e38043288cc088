package admission_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// poolJob is a kind that only this file knows. It shares its name with batch's Job, and its pools go by an id.
type poolJob struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Pools []pool `json:"pools"`
	} `json:"spec"`
}

type pool struct {
	ID       string                 `json:"id"`
	Size     int64                  `json:"size"`
	Template corev1.PodTemplateSpec `json:"template"`
}

func (*poolJob) DeepCopyObject() runtime.Object { panic("admission copies no workload") }

const poolLabel, indexLabel = "example.com/pool", "example.com/index"

var poolJobKind = &workload.Kind{
	GroupVersionKind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Job"},
	Resource:         "jobs",
	ListKeys:         map[string]string{"pools": "id"},
	Edits:            workload.EditsRolled,
	Adapter:          poolAdapter{},
}

type poolAdapter struct{}

func (poolAdapter) NewObject() runtime.Object                                    { return &poolJob{} }
func (poolAdapter) Constrain(*workload.Workload, *constraint.Set)                {}
func (poolAdapter) Configure(*workload.Workload, workload.Position, *corev1.Pod) {}

func (poolAdapter) Translate(w *workload.Workload) {
	pools := w.Object.(*poolJob).Spec.Pools
	roles := make([]*workload.Role, len(pools))
	for i := range pools {
		p, path := &pools[i], workload.NewPath("spec", "pools").Item(i, "id="+pools[i].ID)
		roles[i] = &workload.Role{
			Name: p.ID, Template: &p.Template, Pods: p.Size, Indexes: p.Size,
			Path: path, TemplatePath: path.Child("template"), CountPath: path.Child("size"),
		}
	}
	w.AddGroup(1, nil, roles...)
}

func (poolAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	pod.Name = fmt.Sprint(w.Name(), "-", at.Role.Name, "-", at.Index)
	pod.Labels = labels.Merge(pod.Labels, labels.Set{poolLabel: at.Role.Name, indexLabel: fmt.Sprint(at.Index)})
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(w.Meta, w.Kind.GroupVersionKind)}
}

func (poolAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	owner := metav1.GetControllerOf(pod)
	index, err := strconv.ParseInt(pod.Labels[indexLabel], 10, 64)
	if owner == nil || err != nil {
		return workload.Member{}, false
	}
	return workload.Member{Workload: owner.Name, Role: pod.Labels[poolLabel], Group: owner.Name, GangScope: owner.Name, Attempt: string(owner.UID), Index: index}, true
}

func (poolAdapter) Hostname(m workload.Member, role string, _, index int64) string {
	return fmt.Sprint(m.Workload, "-", role, "-", index)
}

func poolOf(id, pullPolicy string) string {
	return fmt.Sprintf(`{"id":%q,"size":2,"template":{"spec":{"containers":[{"name":"main","image":"a","imagePullPolicy":%q}]}}}`, id, pullPolicy)
}

func poolJobOf(t *testing.T, pools ...string) *workload.Workload {
	t.Helper()
	return decodePoolJob(t, fmt.Appendf(nil,
		`{"apiVersion":"example.com/v1","kind":"Job","metadata":{"name":"train","namespace":"team","uid":"1"},"spec":{"pools":[%s]}}`, strings.Join(pools, ",")))
}

func decodePoolJob(t *testing.T, object []byte) *workload.Workload {
	t.Helper()
	w, err := poolJobKind.Decode(object)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func admitterOfPoolJobs() admission.Admitter {
	catalog := admission.Builtin()
	catalog.Kinds = workload.NewRegistry(append(catalog.Kinds.All(), poolJobKind)...)
	return admission.Admitter{Catalog: catalog, Policies: build.Policies(
		"{gang: {backend: volcano}, pod: {priorityClassName: high}, container: {env: [{name: SITE, value: east}]}, limits: {maxPods: 4}}")}
}

func TestANewKindIsDefaultedAndItsPodsAreAdmitted(t *testing.T) {
	admitter := admitterOfPoolJobs()
	outcome, err := admitter.Offline(poolJobOf(t, poolOf("head", "Always"), poolOf("tail", "Always")))
	if err != nil || len(outcome.Findings) > 0 {
		t.Fatal(err, outcome.Findings)
	}
	var got []string
	for at := range outcome.Workload.Positions() {
		pod := outcome.Workload.Pod(at)
		if _, err := defaulting.Pod(pod.DeepCopy(), admission.Builtin().Kinds); err == nil {
			t.Errorf("without its kind, %s is taken for a pod of batch's Job", pod.Name)
		}
		if _, err := defaulting.Pod(pod, admitter.Kinds); err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprintln(pod.Labels[api.LabelRank], pod.Labels[api.LabelRole], pod.Labels[api.LabelPodGroup] != "", pod.Spec.SchedulerName, pod.Spec.PriorityClassName,
			slices.Contains(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: "SITE", Value: "east"})))
		predicted, err := admitter.Predict(outcome.Workload).TracedPodAt(at)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(pod.Labels, predicted.Labels); diff != "" {
			t.Errorf("the prediction of %s: %s", pod.Name, diff)
		}
	}
	const rest = " true volcano high true\n"
	if diff := cmp.Diff([]string{"0 head" + rest, "1 head" + rest, "2 tail" + rest, "3 tail" + rest}, got); diff != "" {
		t.Error(diff)
	}
}

func TestANewKindIsValidated(t *testing.T) {
	outcome, err := admitterOfPoolJobs().Offline(poolJobOf(t, poolOf("a", "Always"), poolOf("b", "Seldom"), poolOf("c", "Always")))
	if err != nil {
		t.Fatal(err)
	}
	wantRule(t, outcome.Findings, "pod-template", "spec.pools[1].template.spec.containers[0].imagePullPolicy")
	wantRule(t, outcome.Findings, "limit-pods", "")
}

func TestANewKindsUpdatesGoByItsOwnListKey(t *testing.T) {
	admitter := admitterOfPoolJobs()
	old := poolJobOf(t, poolOf("a", "Seldom"))
	update := func(pools ...string) []validation.Finding {
		return admitter.Validate(validation.Input{Workload: poolJobOf(t, pools...), Old: old})
	}
	wantNoRule(t, update(poolOf("b", "Always"), poolOf("a", "Seldom")), "pod-template")
	wantRule(t, update(poolOf("b", "Seldom"), poolOf("a", "Always")), "pod-template", "spec.pools[0]")

	stored := decodePoolJob(t, admitter.Create(defaulting.Request{Workload: poolJobOf(t, poolOf("a", "Always"), poolOf("b", "Always"))}).Result.Object())
	swapped := admitter.Update(defaulting.Request{Workload: poolJobOf(t, poolOf("b", "Always"), poolOf("a", "Always"))}, stored).Result.Object()
	if got := gjson.GetBytes(swapped, "spec.pools.#.[id,template.spec.priorityClassName]").Raw; got != `[["b","high"],["a","high"]]` {
		t.Errorf("after a swap, the pools have %s", got)
	}
}
