package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	clusterfacts "github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload/kinds"
)

// podSpec is what $NAME stands for in a file of shapes. It has a container of each sort that a controller
// may treat in its own way.
const podSpec = `%s, initContainers: [{name: setup, image: "setup:1"}], volumes: [{name: own, emptyDir: {}}], containers: [` +
	`{name: %s, image: "trainer:1", env: [{name: OWN, value: first}], volumeMounts: [{name: own, mountPath: /own}], ` +
	`resources: {limits: {nvidia.com/gpu: 1}}}, {name: logs, image: "logs:1"}]`

// A default PriorityClass reaches every namespace, so this test has the cluster to itself.
func TestPredictedPodsMatchTheRealOnes(t *testing.T) {
	testPrediction(t, glob(t, "testdata/shapes/*.yaml")...)
}

func testPrediction(t *testing.T, files ...string) {
	plain, enabled, governed := c.PlainNamespace(t), c.Namespace(t), c.Namespace(t)
	applyPolicy(t, governed)
	site := applySite(t, governed)
	classes := clusterfacts.PodDefaults{PriorityClasses: site.PriorityClasses}
	for name, run := range map[string]struct {
		namespace, setting string
		defaults           clusterfacts.PodDefaults
	}{
		"without Muster":      {plain, "hostNetwork: false", classes},
		"on the host network": {enabled, "hostNetwork: true", classes},
		"with all defaults":   {governed, "runtimeClassName: sandbox", site},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			predicted, total := map[string][]corev1.Pod{}, 0
			for _, shape := range shapes(t, run.setting, files) {
				shape.SetNamespace(run.namespace)
				// Without Muster there is no plan to read, so the manifest serves, which nobody has defaulted.
				if stored := start(t, run.namespace, string(jsondoc.Marshal(shape))); run.namespace != plain {
					shape = stored
				}
				predicted[shape.GetName()] = predictPods(t, shape, run.defaults)
				total += len(predicted[shape.GetName()])
			}
			pods := c.WaitForPods(t, run.namespace, total)
			for name, want := range predicted {
				t.Run(name, func(t *testing.T) {
					comparePods(t, want, slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return !strings.HasPrefix(pod.Name, name+"-") }))
				})
			}
			t.Logf("compared %d pods of %d workloads", total, len(predicted))
		})
	}
}

func shapes(t *testing.T, setting string, files []string) (all []*unstructured.Unstructured) {
	t.Helper()
	for _, file := range files {
		manifest := os.Expand(read(t, file), func(container string) string { return fmt.Sprintf(podSpec, setting, container) })
		all = append(all, cluster.Parse(t, manifest)...)
	}
	return all
}

func predictPods(t *testing.T, object *unstructured.Unstructured, defaults clusterfacts.PodDefaults) (pods []corev1.Pod) {
	t.Helper()
	w, err := kinds.Builtin().Get(object.GroupVersionKind()).Decode(jsondoc.Marshal(object))
	must(t, err)
	predicted := predict.Of(w, defaults)
	for at := range predicted.Positions() {
		pod, err := predicted.TracedPodAt(at)
		must(t, err)
		if at == at.Role.Last() {
			pod = predicted.FinalPod(at.Role) // The one that rules read.
		}
		pods = append(pods, *pod.Pod)
	}
	return pods
}

// applySite creates what the API server completes pods from, and waits until it does.
func applySite(t *testing.T, namespace string) clusterfacts.PodDefaults {
	t.Helper()
	answer := c.Create(t, namespace, read(t, "testdata/site.yaml"))
	must(t, answer.Err)
	limits, sandbox, priority := &corev1.LimitRange{}, &nodev1.RuntimeClass{}, &schedulingv1.PriorityClass{}
	for i, typed := range []client.Object{limits, sandbox, priority} {
		must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Objects[i].Object, typed))
		t.Cleanup(func() { must(t, c.Client.Delete(context.Background(), typed)) })
	}
	cluster.WaitFor(t, "pods get the defaults", func(ctx context.Context) error {
		pod := &corev1.Pod{Spec: corev1.PodSpec{RuntimeClassName: &sandbox.Name, Containers: []corev1.Container{{Name: "probe", Image: "probe"}}}}
		pod.Namespace, pod.Name = namespace, "probe"
		err := c.Client.Create(ctx, pod, client.DryRunAll)
		if err == nil && (pod.Spec.PriorityClassName == "" || pod.Spec.Containers[0].Resources.Limits == nil) {
			return errors.New("a dry run lacks some")
		}
		return err
	})
	return clusterfacts.PodDefaults{
		LimitRanges: []*corev1.LimitRange{limits}, RuntimeClasses: []*nodev1.RuntimeClass{sandbox}, PriorityClasses: []*schedulingv1.PriorityClass{priority},
	}
}
