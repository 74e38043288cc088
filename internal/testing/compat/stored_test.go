package compat

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/validation/rules"
	"github.com/muster-dev/muster/workload/kinds"
)

const kindsOfTheFirstRelease = 11

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachStored runs a test on every fixture with a suffix, as JSON.
func eachStored(t *testing.T, suffix string, test func(t *testing.T, object []byte)) {
	paths := must(filepath.Glob(filepath.Join("testdata", "stored", "*", "*"+suffix)))
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) { test(t, must(yaml.YAMLToJSON(must(os.ReadFile(path))))) })
	}
}

func TestStoredPoliciesOpenWhole(t *testing.T) {
	eachStored(t, "policy.yaml", func(t *testing.T, object []byte) {
		var policy v1alpha1.WorkloadPolicy
		if err := yaml.UnmarshalStrict(object, &policy); err != nil {
			t.Fatal(err)
		}
		if errs := admission.Builtin().CheckPolicy(&policy); len(errs) > 0 {
			t.Error(errs)
		}
	})
}

func TestStoredWorkloadsKeepTheirPlans(t *testing.T) {
	eachStored(t, ".workload.yaml", func(t *testing.T, object []byte) {
		var typed metav1.TypeMeta
		if err := yaml.Unmarshal(object, &typed); err != nil {
			t.Fatal(err)
		}
		kind := kinds.Builtin().Get(typed.GroupVersionKind())
		stored := must(kind.Decode(object))
		record := must(plan.ReadRecord(stored.Meta.Annotations))
		if written := stored.Meta.Annotations[api.AnnotationPlan]; !jsondoc.Equal([]byte(written), []byte(record.String())) {
			t.Errorf("the record\n%s\nis read as\n%s", written, record)
		}

		// This is what a replace with the user's own manifest sends.
		manifest := jsondoc.New(object)
		manifest.Remove([]string{"metadata", "annotations", api.AnnotationPlan})
		for _, role := range stored.Roles {
			manifest.Remove(role.TemplatePath.Child("metadata", "annotations").Key(api.AnnotationPlan).Steps())
		}
		for _, added := range record.Added {
			if added.Element {
				manifest.RemoveElement(added.Path, added.Value)
			} else {
				manifest.Remove(added.Path)
			}
		}
		updated := defaulting.Update(defaulting.Request{Workload: must(kind.Decode(manifest.Bytes())), Served: true}, stored).Object()
		if !jsondoc.Equal(object, updated) {
			t.Error(cmp.Diff(string(must(yaml.JSONToYAML(object))), string(must(yaml.JSONToYAML(updated)))))
		}
		if findings := rules.Builtin().Check(validation.Input{Workload: must(kind.Decode(updated)), Old: stored}); len(findings) > 0 {
			t.Error(findings)
		}
	})
}

// A pod that replaces one from an earlier release must join the same group, gang and slice.
func TestStoredPlansGiveTheSamePods(t *testing.T) {
	eachStored(t, ".pod.yaml", func(t *testing.T, object []byte) {
		var stored corev1.Pod
		if err := yaml.Unmarshal(object, &stored); err != nil {
			t.Fatal(err)
		}
		if written := stored.Annotations[api.AnnotationPlan]; !jsondoc.Equal([]byte(written), []byte(must(plan.Read(stored.Annotations)).String())) {
			t.Errorf("the plan is not read whole: %s", written)
		}
		stored.Spec.NodeName = "" // Admission comes before scheduling.
		pod := stored.DeepCopy()
		maps.DeleteFunc(pod.Labels, func(key, _ string) bool {
			return strings.HasPrefix(key, api.Prefix) && key != api.LabelManaged || key == "scheduling.x-k8s.io/pod-group"
		})
		if strings.HasPrefix(pod.Spec.Subdomain, "muster-") {
			pod.Spec.Subdomain = ""
		}
		pod.Spec.Affinity = nil
		pod.Spec.Tolerations = slices.DeleteFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool { return !fromAPIServer(t) })
		setByController := must(plan.Read(pod.Annotations)).Kind == "LeaderWorkerSet"
		pod.Spec.Containers[0].Env = slices.DeleteFunc(pod.Spec.Containers[0].Env, func(e corev1.EnvVar) bool {
			prefix, _, _ := strings.Cut(e.Name, "_")
			return slices.Contains([]string{"MUSTER", "JAX", "MEGASCALE"}, prefix) || prefix == "TPU" && !setByController
		})
		must(defaulting.Pod(pod, kinds.Builtin()))
		for _, p := range []*corev1.Pod{&stored, pod} {
			slices.SortFunc(p.Spec.Containers[0].Env, func(a, b corev1.EnvVar) int { return strings.Compare(a.Name, b.Name) })
		}
		if diff := cmp.Diff(&stored, pod); diff != "" {
			t.Error(diff)
		}
	})
}

// fromAPIServer knows the tolerations that every pod has before a webhook sees it.
func fromAPIServer(t corev1.Toleration) bool {
	return t.TolerationSeconds != nil && *t.TolerationSeconds == 300
}

func TestEachFormatHasAPodOfEachKindWithAffinityAndTolerations(t *testing.T) {
	for _, folder := range must(filepath.Glob(filepath.Join("testdata", "stored", "*"))) {
		covered := sets.New[string]()
		for _, path := range must(filepath.Glob(filepath.Join(folder, "*.pod.yaml"))) {
			var pod corev1.Pod
			if err := yaml.Unmarshal(must(os.ReadFile(path)), &pod); err != nil {
				t.Fatal(err)
			}
			if p := must(plan.Read(pod.Annotations)); pod.Spec.Affinity != nil && len(p.Pod.Tolerations) > 0 {
				covered.Insert(p.APIVersion + " " + p.Kind)
			}
		}
		if covered.Len() < kindsOfTheFirstRelease {
			t.Errorf("%s covers only %q", folder, sets.List(covered))
		}
	}
}
