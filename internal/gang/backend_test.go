package gang_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/muster-dev/muster/internal/gang"
)

func podGroup(field, value string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	utilruntime.Must(object.UnmarshalJSON(fmt.Appendf(nil, `{"apiVersion":"example.com/v1","kind":"PodGroup",%q:%s}`, field, value)))
	return object
}

func TestEncodeSpec(t *testing.T) {
	spec := gang.Spec{Min: 2, Roles: map[string]int32{"launcher": 0, "worker": 2}, Resources: cpu("4"), PriorityClass: "high", TimeoutSeconds: 30}
	for backend, want := range map[string]string{
		"scheduler-plugins": `{"minMember":2,"minResources":{"cpu":"4"},"scheduleTimeoutSeconds":30}`,
		"volcano":           `{"minMember":2,"minTaskMember":{"worker":2},"priorityClassName":"high","minResources":{"cpu":"4"}}`,
		"native":            `{"schedulingPolicy":{"gang":{"minCount":2}},"priorityClassName":"high"}`,
		"kai":               `{"minMember":2,"queue":"default-queue","priorityClassName":"high","subGroups":[{"name":"launcher","minMember":0},{"name":"worker","minMember":2}]}`,
	} {
		if got := string(gang.BackendNamed(backend).EncodeSpec(spec)); got != want {
			t.Errorf("%s: got %s, want %s", backend, got, want)
		}
	}
}

func TestOnlyItsOwnBackendReadsAPodsGang(t *testing.T) {
	for _, joined := range gang.Backends() {
		keys := joined.Join(gang.Member{Gang: "train", Role: "worker"})
		pod, spec := metav1.ObjectMeta{Labels: keys.Labels, Annotations: keys.Annotations}, &corev1.PodSpec{}
		if keys.SchedulingGroup != "" {
			spec.SchedulingGroup = &corev1.PodSchedulingGroup{PodGroupName: &keys.SchedulingGroup}
		}
		for _, reader := range gang.Backends() {
			if got := reader.GangOf(&pod, spec); (got == "train") != (reader == joined) {
				t.Errorf("%s reads %q from a pod of %s", reader.Name(), got, joined.Name())
			}
		}
		if !gang.Claimed(&pod, spec) {
			t.Errorf("a pod of %s is free to join another gang", joined.Name())
		}
	}
}

func TestSpecOfAnotherShapeIsAnError(t *testing.T) {
	for _, backend := range gang.Backends() {
		if _, err := backend.ReadPodGroup(podGroup("spec", `{"minMember":"many","schedulingPolicy":{"gang":{"minCount":"many"}}}`)); err == nil {
			t.Errorf("%s reads a minimum that is no number", backend.Name())
		}
	}
}

func TestReadStatus(t *testing.T) {
	const refused = `"conditions":[{"type":"Unschedulable","status":"True","message":"no room"}]`
	for _, test := range []struct {
		backend, status string
		want            gang.Status
	}{
		{"volcano", `{"phase":"Pending",` + refused + `}`, gang.Status{Queued: true, Message: "no room"}},
		{"volcano", `{"phase":"Running",` + refused + `}`, gang.Status{}},
		{"kai", `{"schedulingConditions":[{"message":"old"},{"reasons":[{"message":"over quota"}]}]}`, gang.Status{Message: "over quota"}},
		{"kai", `{"schedulingConditions":[{"reasons":[{"reason":"OverLimit","message":"full"}]}]}`, gang.Status{Queued: true, Message: "full"}},
		{"native", `{"conditions":[{"type":"PodGroupScheduled","status":"False","message":"no room"}]}`, gang.Status{Message: "no room"}},
		{"native", `{"conditions":[{"type":"PodGroupScheduled","status":"True","message":"placed"}]}`, gang.Status{}},
		{"scheduler-plugins", `{"phase":"Pending"}`, gang.Status{}},
	} {
		if got := gang.BackendNamed(test.backend).ReadStatus(podGroup("status", test.status)); got != test.want {
			t.Errorf("%s reads %s as %+v, want %+v", test.backend, test.status, got, test.want)
		}
	}
}

func TestVolcanoQueueIsOpenUntilItSaysOtherwise(t *testing.T) {
	for status, want := range map[string]bool{`{}`: true, `{"state":"Open"}`: true, `{"state":"Closing"}`: false, `{"state":"Closed"}`: false} {
		if got := gang.BackendNamed("volcano").Queues().Open(podGroup("status", status)); got != want {
			t.Errorf("open with the status %s: got %v", status, got)
		}
	}
}
