package cli

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/e2e/cluster"
)

func isRay(object *unstructured.Unstructured) bool {
	return object.GroupVersionKind().Group == "ray.io"
}

func TestRay(t *testing.T) {
	cluster.FullOnly(t)
	c.Install(t, cluster.KubeRay)
	for _, kind := range []string{"raycluster", "rayjob", "rayservice"} {
		t.Run("render "+kind, func(t *testing.T) { testRender(t, examples+"/"+kind+".yaml") })
	}
	t.Run("prediction", func(t *testing.T) { testPrediction(t, "testdata/shapes-ray.yaml") })
	t.Run("verdicts", func(t *testing.T) { testVerdicts(t, isRay) })
}
