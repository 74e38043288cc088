package admission_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/workload"
)

const ourPod = "{spec: {containers: [{name: node, image: registry.example.com/train}]}}"

func fromFlow(t *testing.T, entries string) *workload.Workload {
	t.Helper()
	object := build.FromFlow[unstructured.Unstructured](entries)
	w, err := admission.Builtin().Kinds.Get(object.GroupVersionKind()).Decode(jsondoc.Marshal(object))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestValidationsSeeWhatAnAutoscalerMayAdd(t *testing.T) {
	const cluster = `apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: train}, spec: {enableInTreeAutoscaling: true, %s
  headGroupSpec: {template: ` + ourPod + `}, workerGroupSpecs: [{groupName: a, replicas: 0, maxReplicas: %d, numOfHosts: %d, template: ` + ourPod + `}]}`
	a := under(bothRules, mustHold("role.pods == role.groups * role.podsPerGroup"))
	for written, want := range map[string]string{
		fmt.Sprintf(cluster, "", 3, 1):                                            "",
		fmt.Sprintf(cluster, "", 4, 1):                                            "a/size at spec",
		fmt.Sprintf(cluster, "", 2, 2):                                            "a/size at spec",
		fmt.Sprintf(cluster, "autoscalerOptions: {idleTimeoutSeconds: 5},", 3, 1): "",
		fmt.Sprintf(cluster, "autoscalerOptions: {image: python},", 3, 1):         "a/registry at spec.autoscalerOptions",
	} {
		outcome, err := a.Offline(fromFlow(t, written))
		var got []string
		for _, f := range outcome.Findings {
			if f.Policy != "" {
				got = append(got, f.Rule+" at "+f.Field)
			}
		}
		if strings.Join(got, ", ") != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", written, got, err, want)
		}
	}
}

func TestADelegateAnswersForWhatItsMakerDidNotShow(t *testing.T) {
	parent := fromFlow(t, "apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, metadata: {name: train}, spec: {runtimeRef: {name: torch}}")
	a := under(bothRules, "validations: [{name: team, expression: has(workload.labels.team)}, {name: some, expression: workload.pods > 0}]")
	if outcome, err := a.Offline(parent); err != nil || fates(outcome.Findings) != "b/team error" {
		t.Errorf("without its runtime: %v, %v", outcome.Findings, err)
	}
	good := build.New("JobSet")
	a = under(bothRules)
	for name, test := range map[string]struct {
		made, old *workload.Workload
		want      string
	}{
		"a good one":      {good.Workload(), nil, ""},
		"a new bad one":   {good.Container(fromHub).Workload(), nil, "a/registry error"},
		"one that stays":  {good.Container(fromHub).Workload(), good.Container(fromHub).Workload(), ""},
		"one that widens": {good.Pods(5).Workload(), good.Workload(), "a/size error"},
	} {
		if got := fates(a.ValidateDelegate(parent, test.made, test.old)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAWorkerGroupThatOnlyTheChildHasIsJudged(t *testing.T) {
	const head = "headGroupSpec: {template: " + ourPod + "}"
	parent := fromFlow(t, `apiVersion: ray.io/v1, kind: RayJob, metadata: {name: train}, spec: {entrypoint: train, rayClusterSpec: {`+head+`}}, status: {rayClusterName: train-abcde}`)
	child := func(more string) *workload.ChildObject {
		return fromFlow(t, "apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: train-abcde}, spec: {"+head+more+"}").AsChild()
	}
	for template, want := range map[string]string{ourPod: "", "{spec: {containers: [{name: other, image: python}]}}": "a/registry error"} {
		edit := admission.ChildEdit{Parent: parent, Old: child(""), Child: child(", workerGroupSpecs: [{groupName: new, replicas: 1, template: " + template + "}]")}
		if got := fates(under(bothRules).ValidateChild(edit)); got != want {
			t.Errorf("%s: got %q, want %q", template, got, want)
		}
	}
}
