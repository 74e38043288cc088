package render

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/manifest"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload/kinds"
)

var step = regexp.MustCompile(`\[[^]]*\]|[^.\[]+`)

func valueAt(object []byte, field string) string {
	var path []string
	for _, name := range step.FindAllString(field, -1) {
		path = append(path, gjson.Escape(strings.Trim(name, "[]")))
	}
	return gjson.GetBytes(object, strings.Join(path, ".")).Raw
}

func TestEveryAdditionIsWhereTheDiffSaysAndNamesItsPolicy(t *testing.T) {
	p := &v1alpha1.WorkloadPolicy{}
	p.Name = "platform"
	p.Spec.Container.Env = []corev1.EnvVar{{Name: "A", Value: "platform"}, {Name: "B", Value: "platform"}}
	p.Spec.Container.DownwardEnv = new(true)
	p.Spec.Pod.Labels = map[string]string{"0": "platform"}
	p.Spec.Pod.Tolerations = []corev1.Toleration{{Key: "platform", Operator: corev1.TolerationOpExists}}
	policies, err := policy.NewSet("volcano", []*v1alpha1.WorkloadPolicy{p})
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob("../../../examples/*.yaml")
	documents := manifest.Reader{}.Read(t.Context(), files).Documents
	if len(documents) < len(kinds.Builtin().All()) {
		t.Fatalf("got %d examples, want one of each kind", len(documents))
	}
	runtime := &unstructured.Unstructured{}
	if err := runtime.UnmarshalJSON(manifest.Reader{}.Read(t.Context(), []string{"../../../examples/runtimes"}).Documents[0].JSON); err != nil {
		t.Fatal(err)
	}
	for _, d := range documents {
		t.Run(filepath.Base(d.File()), func(t *testing.T) {
			written, err := kinds.Builtin().Get(d.GroupVersionKind()).Decode(d.JSON)
			if err != nil {
				t.Fatal(err)
			}
			admitter := admission.Admitter{Catalog: admission.Builtin(), Policies: policies, Given: facts.Given{Named: []*unstructured.Unstructured{runtime}}}
			outcome, err := admitter.Offline(written)
			if err != nil {
				t.Fatal(err)
			}
			var objects []Object
			for object, err := range New(report.Subject{}, outcome, admitter.Predict(outcome.Workload)).WithPods(100) {
				if err != nil {
					t.Fatal(err)
				}
				objects = append(objects, object)
			}
			if len(objects) < 2 {
				t.Fatalf("got %d objects", len(objects))
			}
			for _, object := range objects {
				for _, a := range object.Additions {
					if got := valueAt(object.whole, a.Field); !jsondoc.Equal([]byte(got), a.Value) {
						t.Errorf("%s has %s at %s, but the diff says %s", object, got, a.Field, a.Value)
					}
					if strings.Contains(string(a.Value), `"platform"`) && a.Policy != p.Name && !strings.HasSuffix(a.Field, "plan]") {
						t.Errorf("%s comes from the policy %q", a.Field, a.Policy)
					}
				}
			}
		})
	}
}
