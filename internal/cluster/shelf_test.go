package cluster

import (
	"context"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/diagnosis"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestAShelfGivesWhatACallOfItsOwnWould(t *testing.T) {
	pod := func(namespace, name, job string) corev1.Pod {
		return corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: *build.FromFlow[map[string]string](job)}}
	}
	pages := map[string]*corev1.PodList{
		"":     {ListMeta: metav1.ListMeta{Continue: "next"}, Items: []corev1.Pod{pod("team", "a", "job: one"), pod("team", "b", "job: two, rank: first")}},
		"next": {Items: []corev1.Pod{pod("team", "c", "job: two"), pod("team", "d", ""), pod("other", "e", "job: two")}},
	}
	s, err := newShelf(t.Context(),
		func(_ context.Context, options metav1.ListOptions) (*corev1.PodList, error) {
			return pages[options.Continue], nil
		},
		func(p *corev1.Pod) (string, error) { return p.Name, nil })
	if err != nil {
		t.Fatal(err)
	}
	for selector, want := range map[string]string{
		"": "[a b c d]", "job=two": "[b c]", "job=two,!rank": "[c]", "job": "[a b c]", "job in (one,two)": "[a b c]", "job=": "[]", "job!=two": "[a d]",
	} {
		if got, err := s.take("team", selector); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q gives %v, %v", selector, got, err)
		}
	}
	if got, _ := s.take("empty", ""); len(got) > 0 {
		t.Errorf("an empty namespace has %v", got)
	}
}

func TestAllocatedDevicesCountByClass(t *testing.T) {
	got, _ := allocationOf(build.FromFlow[resourcev1.ResourceClaim](`
spec: {devices: {requests: [{name: a, exactly: {deviceClassName: large}}, {name: b, firstAvailable: [{name: one, deviceClassName: large}, {name: two, deviceClassName: small}]}]}},
status: {allocation: {devices: {results: [{request: a}, {request: a}, {request: a, adminAccess: true}, {request: b/two}]}}}`))
	want := diagnosis.Accelerators{"large.deviceclass.resource.k8s.io/devices": 2, "small.deviceclass.resource.k8s.io/devices": 1}
	if diff := cmp.Diff(want, got.Devices); diff != "" {
		t.Error(diff)
	}
}
