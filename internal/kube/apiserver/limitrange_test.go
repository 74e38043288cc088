package apiserver_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

func TestApplyLimitRanges(t *testing.T) {
	const written = `
spec:
  initContainers: [{name: bare}]
  containers: [{name: limited, image: a, resources: {limits: {cpu: 4}, claims: [{name: c}]}}]`
	const first = "{spec: {limits: [{type: Container, max: {cpu: 8}, defaultRequest: {cpu: 1}}]}}"
	pod, ranges := fromYAML[corev1.Pod](t, written), []*corev1.LimitRange{
		fromYAML[corev1.LimitRange](t, first),
		fromYAML[corev1.LimitRange](t, "{spec: {limits: [{type: Container, default: {cpu: 2, memory: 1Gi}}, {type: Pod, max: {cpu: 1}}]}}"),
	}
	want := fromYAML[corev1.Pod](t, `
spec:
  initContainers: [{name: bare, resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 8, memory: 1Gi}}}]
  containers: [{name: limited, image: a, resources: {requests: {cpu: 4, memory: 1Gi}, limits: {cpu: 4, memory: 1Gi}, claims: [{name: c}]}}]`)
	if diff := cmp.Diff(want, apiserver.ApplyLimitRanges(pod, ranges), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(fromYAML[corev1.Pod](t, written), pod) + cmp.Diff(fromYAML[corev1.LimitRange](t, first), ranges[0]); diff != "" {
		t.Errorf("an argument changed:\n%s", diff)
	}
}
