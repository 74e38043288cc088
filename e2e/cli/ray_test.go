package cli

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/e2e/cluster"
)

func isRay(object *unstructured.Unstructured) bool {
	return object.GroupVersionKind().Group == "ray.io"
}

func TestRay(t *testing.T) {
	cluster.FullOnly(t)
	c.Install(t, cluster.KubeRay)
	// On the host's network each pod takes a node's port for metrics, and a submitter comes only once all have one.
	for range 20 {
		c.AddNode(t, cluster.Node{Labels: map[string]string{"pool": "batch"}, Capacity: map[corev1.ResourceName]string{"nvidia.com/gpu": "8", "google.com/tpu": "1"}})
	}
	for _, kind := range []string{"raycluster", "rayjob", "rayservice"} {
		t.Run("render "+kind, func(t *testing.T) { testRender(t, examples+"/"+kind+".yaml") })
	}
	t.Run("prediction", func(t *testing.T) { testPrediction(t, "testdata/shapes-ray.yaml") })
	t.Run("verdicts", func(t *testing.T) { testVerdicts(t, isRay) })
}
