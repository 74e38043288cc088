package facts_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/apiserver"
)

func decoded[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestLimitRangesAreAppliedAsTheAPIServerDoes(t *testing.T) {
	t.Parallel()
	s := site{t, c.Namespace(t)}
	const limits = `{apiVersion: v1, kind: LimitRange, metadata: {name: sizes},
  spec: {limits: [{type: Container, max: {cpu: 8}, min: {memory: 1Mi}, default: {example.com/npu: 1}}]}}`
	s.create(limits)
	written := decoded[corev1.Pod](t, `{spec: {initContainers: [{name: bare, image: a}], containers: [
  {name: limited, image: a, resources: {limits: {cpu: 4}}},
  {name: requesting, image: a, resources: {requests: {cpu: 2, example.com/npu: 1}}}]}}`)
	written.ObjectMeta = metav1.ObjectMeta{Namespace: s.name, Name: "probe"}
	stored := written.DeepCopy()
	cluster.WaitFor(t, "the API server accepts the pod", func(ctx context.Context) error { return c.Client.Create(ctx, stored, client.DryRunAll) })

	foreseen := apiserver.ApplyLimitRanges(written, []*corev1.LimitRange{decoded[corev1.LimitRange](t, limits)})
	want := slices.Concat(stored.Spec.InitContainers, stored.Spec.Containers)
	for i, got := range slices.Concat(foreseen.Spec.InitContainers, foreseen.Spec.Containers) {
		if !equality.Semantic.DeepEqual(want[i].Resources, got.Resources) {
			t.Errorf("%s: the API server gives %v, and Muster foresees %v", got.Name, &want[i].Resources, &got.Resources)
		}
	}
}

func TestALimitRangeCountsTowardAPodsSize(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.addHosts(1, "a")
	s.warns(job{}.alone())
	s.create("{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, default: {cpu: 65}}]}}")
	s.warns(job{}.alone(), "spec.template.spec: asks for 65 cpu, but the largest matching node has 64 [pod-fit]")
}

func TestAGatedFieldIsRefusedWhereTheClusterRefusesIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const container = "containers: [{name: main, image: a, securityContext: {procMount: Unmasked}}]"
	plain := c.Create(t, c.PlainNamespace(t), s.document(
		"{apiVersion: batch/v1, kind: Job, metadata: {name: train}, spec: {template: {spec: {restartPolicy: Never, "+container+"}}}}"), cluster.DryRun)
	judged := c.Create(t, s.name, s.document(`{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: train},
  spec: {replicatedJobs: [{name: w, template: {spec: {template: {spec: {`+container+`}}}}}]}}`), cluster.DryRun)
	if (plain.Err == nil) != (judged.Err == nil) || judged.Err != nil && !strings.Contains(judged.Err.Error(), "[pod-template]") {
		t.Errorf("of the Job the API server says %v, and of the JobSet Muster says %v", plain.Err, judged.Err)
	}
}
