package apiserver_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

func fromYAML[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.Unmarshal([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func fieldsOf(errs field.ErrorList) (fields []string) {
	for _, err := range errs {
		fields = append(fields, err.Field)
	}
	return fields
}

func TestValidatePod(t *testing.T) {
	for name, c := range map[string]struct {
		pod  string
		want []string
	}{
		"needs no name, namespace or defaults": {`{spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]}}`, nil},
		"a newer source is no error":           {`{spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {newer: {}}}]}]}}`, nil},
		"errors are sorted, and name the entry of a map": {
			`{metadata: {labels: {z: -a, b: a-, c: fine}}, spec: {nodeSelector: {a b: c}, containers: [{name: a}]}}`,
			[]string{"template.metadata.labels[b]", "template.metadata.labels[z]", "template.spec.containers[0].image", "template.spec.nodeSelector[a b]"},
		},
		"a bad volume is not also a missing one": {
			`{spec: {volumes: [{name: v, secret: {}}], containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: /v}]}]}}`,
			[]string{"template.spec.volumes[0].secret.secretName"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			pod := fromYAML[corev1.Pod](t, c.pod)
			if diff := cmp.Diff(c.want, fieldsOf(apiserver.ValidatePod(pod, field.NewPath("template")))); diff != "" {
				t.Errorf("fields (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(fromYAML[corev1.Pod](t, c.pod), pod); diff != "" {
				t.Errorf("the pod changed:\n%s", diff)
			}
		})
	}
}

// LacksSource goes by the wording of Kubernetes' messages, so an upgrade could break it.
func TestLabelsWithTheSameBadValueAreEachNamed(t *testing.T) {
	pod := fromYAML[corev1.Pod](t, "metadata: {labels: {a: x y, b: fine, c: x y}}")
	got := fieldsOf(apiserver.ValidateMetadata(&pod.ObjectMeta, field.NewPath("metadata")))
	if diff := cmp.Diff([]string{"metadata.labels[a]", "metadata.labels[c]"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryEmptySourceIsRecognised(t *testing.T) {
	errs := apiserver.ValidatePodStrictly(fromYAML[corev1.Pod](t, `
spec:
  schedulingGroup: {}
  resourceClaims: [{name: a}]
  volumes: [{name: a, downwardAPI: {items: [{path: a}]}}]
  containers:
  - {name: a, image: a, env: [{name: A, valueFrom: {}}], envFrom: [{}], livenessProbe: {}, lifecycle: {preStop: {}}}`), nil)
	if len(errs) != 7 {
		t.Errorf("want an error for each of the 7 places, got %v", errs)
	}
	for _, err := range errs {
		if !apiserver.LacksSource(err) {
			t.Errorf("not recognised: %v", err)
		}
	}
}
