package admission_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestLimitRangeComesBeforeTheTokenRequest(t *testing.T) {
	b := build.New("Job").Annotate(api.AnnotationGang, "true")
	w, err := b.Kind().Decode(defaulting.Create(defaulting.Request{Workload: b.Workload()}, &build.Policy("p", ganged).Spec.Defaults).Object())
	if err != nil {
		t.Fatal(err)
	}
	limits := build.FromFlow[corev1.LimitRange]("spec: {limits: [{type: Container, min: {cpu: 100m}}]}")
	for want, ranges := range map[string][]*corev1.LimitRange{"1m": nil, "100m": {limits}} {
		predicted := predict.Of(w, facts.PodDefaults{LimitRanges: ranges})
		if got := predicted.FinalPod(predicted.Roles[0]).Requests.Cpu().String(); got != want {
			t.Errorf("with %d LimitRanges the pod requests %s, want %s", len(ranges), got, want)
		}
	}
}
