package declared

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

func sparkApplication(executor string) string {
	return fmt.Sprintf(`
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: count}
spec:
  type: Python
  sparkVersion: 4.0.0
  image: spark:4.0.0
  mainApplicationFile: local:///count.py
  driver: {template: {spec: {containers: [{name: spark-kubernetes-driver}]}}}
  executor: {%s}`, executor)
}

func testSpark(t *testing.T) {
	crd, examples, err := tools.Spark(t.Context())
	must(t, err)
	c.InstallCRDs(t, crd)
	ns := c.Namespace(t)
	admitExamples(t, ns, examples)

	for executor, rule := range map[string]string{
		"instances: 4": "limit-pods",
		"instances: 3, gpu: {name: nvidia.com/gpu, quantity: 1}": "limit-resources",
		"template: {spec: {containers: [{name: Executor}]}}":     "pod-template",
		"template: {spec: {containers: {name: executor}}}":       "kind-mismatch",
	} {
		wantRefusal(t, c.Create(t, ns, sparkApplication(executor)).Err, rule)
	}

	application := c.Create(t, ns, sparkApplication("template: {spec: {containers: [{name: spark-kubernetes-executor}]}}")).Must(t)
	driver := submit(t, application, "driver", metav1.NewControllerRef(application, application.GroupVersionKind()))
	executor := submit(t, application, "executor", metav1.NewControllerRef(driver, corev1.SchemeGroupVersion.WithKind("Pod")))
	for role, pod := range map[string]*corev1.Pod{"driver": driver, "executor": executor} {
		if pod.Labels[api.LabelRole] != role || pod.Labels[api.LabelWorkload] != "count" || podspec.Literal(&pod.Spec.Containers[0], "SITE") != "east" {
			t.Errorf("the %s has the labels %v and the variables %v", role, pod.Labels, pod.Spec.Containers[0].Env)
		}
	}
	explained(t, application, diagnosis.StateRunning)
	must(t, c.Client.Status().Patch(t.Context(), application, client.RawPatch(types.MergePatchType, []byte(`{"status":{"driverInfo":{},"applicationState":{"state":"COMPLETED"}}}`))))
	explained(t, application, diagnosis.StateSucceeded)
}

func admitExamples(t *testing.T, namespace string, files []string) {
	t.Helper()
	var objects []*unstructured.Unstructured
	for _, file := range files {
		read, err := cluster.ReadManifests(file)
		if objects = append(objects, read...); err != nil {
			t.Log("kubectl could not send this either:", err)
		}
	}
	admitted := 0
	for _, object := range objects {
		if object.GetKind() != "SparkApplication" {
			continue
		}
		object.SetNamespace(namespace)
		answer := c.Create(t, namespace, string(jsondoc.Marshal(object)), cluster.DryRun)
		if answer.Err != nil && !strings.Contains(answer.Err.Error(), "[limit-pods]") { // The policy's, and no fault of theirs.
			t.Errorf("%s: %v", object.GetName(), answer.Err)
		} else if answer.Err == nil {
			admitted++
		}
	}
	if t.Logf("admitted %d of the operator's examples", admitted); admitted == 0 {
		t.Error("none was admitted")
	}
}

// submit stands in for Spark, which makes a pod from a role's stored template.
func submit(t *testing.T, application *unstructured.Unstructured, role string, controller *metav1.OwnerReference) *corev1.Pod {
	t.Helper()
	var pod corev1.Pod
	must(t, jsondoc.Decode(jsondoc.New(jsondoc.Marshal(application)).Get([]string{"spec", role, "template"}), &pod))
	pod.Namespace, pod.Name, pod.OwnerReferences = application.GetNamespace(), "count-"+role, []metav1.OwnerReference{*controller}
	pod.Labels = labels.Merge(pod.Labels, labels.Set{"sparkoperator.k8s.io/app-name": application.GetName(), "spark-role": role})
	pod.Spec.Containers[0].Image = "spark:4.0.0"
	must(t, c.Client.Create(t.Context(), &pod))
	return &pod
}
