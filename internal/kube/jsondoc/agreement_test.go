package jsondoc_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/randfill"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload/kinds"
)

// Each object has every field filled, so a type or a tag that the two decoders read differently shows.
func TestEveryFieldIsReadAsTheAPIServerReadsIt(t *testing.T) {
	empty := []runtime.Object{&corev1.Pod{}, &v1alpha1.WorkloadPolicy{}}
	for _, kind := range kinds.Builtin().All() {
		empty = append(empty, kind.NewObject())
	}
	filler := randfill.NewWithSeed(1).NilChance(0).NumElements(1, 1).Funcs(func(*metav1.FieldsV1, randfill.Continue) {})
	for _, object := range empty {
		full, want, got := object.DeepCopyObject(), object.DeepCopyObject(), object.DeepCopyObject()
		filler.Fill(full)
		data, err := json.Marshal(full)
		if err == nil {
			err = kjson.UnmarshalCaseSensitivePreserveInts(data, want)
		}
		if err == nil {
			err = jsondoc.Decode(data, got)
		}
		if err != nil {
			t.Errorf("%T: %v", object, err)
		} else if !equality.Semantic.DeepEqual(want, got) {
			t.Errorf("%T: %s", object, cmp.Diff(want, got))
		}
	}
}
