package gang

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/jsondoc"
)

const (
	kaiAPIGroup        = "scheduling.run.ai"
	kaiGroupAnnotation = "pod-group-name"
	// kaiSkipAnnotation keeps KAI's own pod grouper from overwriting the group.
	kaiSkipAnnotation = "kai.scheduler/skip-podgrouper"
	kaiRoleLabel      = "kai.scheduler/subgroup-name"
	kaiQueueLabel     = "kai.scheduler/queue"
	kaiDefaultQueue   = "default-queue"
)

// kai is the KAI scheduler.
type kai struct{}

// kaiSpec stands in for the upstream type, whose module holds the whole product.
type kaiSpec struct {
	MinMember         int32         `json:"minMember"`
	Queue             string        `json:"queue"`
	PriorityClassName string        `json:"priorityClassName,omitempty"`
	SubGroups         []kaiSubGroup `json:"subGroups,omitempty"`
}

type kaiSubGroup struct {
	Name      string `json:"name"`
	MinMember int32  `json:"minMember"`
}

type kaiStatus struct {
	SchedulingConditions []struct {
		// Message is deprecated in favour of Reasons.
		Message string `json:"message"`
		Reasons []struct {
			Message string `json:"message"`
		} `json:"reasons"`
	} `json:"schedulingConditions"`
}

func (kai) Name() string          { return "kai" }
func (kai) SchedulerName() string { return "kai-scheduler" }
func (kai) CountsSucceeded() bool { return false }

func (kai) Queues() *Queues {
	return &Queues{
		Resource: schema.GroupVersionResource{Group: kaiAPIGroup, Version: "v2", Resource: "queues"},
		Default:  kaiDefaultQueue,
		Open:     func(*unstructured.Unstructured) bool { return true }, // KAI cannot close a queue.
		named:    func(meta *metav1.ObjectMeta) string { return meta.Labels[kaiQueueLabel] },
	}
}

func (kai) Join(gang, role string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Labels:      map[string]string{kaiRoleLabel: role},
		Annotations: map[string]string{kaiGroupAnnotation: gang, kaiSkipAnnotation: "true"},
	}
}

func (kai) GangOf(pod *metav1.ObjectMeta) string { return pod.Annotations[kaiGroupAnnotation] }

func (kai) PodGroupResource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: kaiAPIGroup, Version: "v2alpha2", Resource: "podgroups"}
}

// EncodeSpec always names a queue, since only the pod grouper fills in the default. It lists the roles
// that do not count too, since each pod names its subgroup.
func (kai) EncodeSpec(gang Spec) json.RawMessage {
	spec := kaiSpec{MinMember: gang.Min, Queue: cmp.Or(gang.Queue, kaiDefaultQueue), PriorityClassName: gang.PriorityClass}
	for _, role := range slices.Sorted(maps.Keys(gang.Roles)) {
		spec.SubGroups = append(spec.SubGroups, kaiSubGroup{Name: role, MinMember: gang.Roles[role]})
	}
	return jsondoc.Marshal(spec)
}

func (kai) ReadPodGroup(podGroup *unstructured.Unstructured) (Spec, error) {
	spec, err := specOf[kaiSpec](podGroup)
	gang := Spec{Min: spec.MinMember, Roles: map[string]int32{}, Queue: spec.Queue, PriorityClass: spec.PriorityClassName}
	for _, subGroup := range spec.SubGroups {
		gang.Roles[subGroup.Name] = subGroup.MinMember
	}
	return gang, err
}

func (kai) ReadStatus(podGroup *unstructured.Unstructured) Status {
	var status Status
	for _, condition := range statusOf[kaiStatus](podGroup).SchedulingConditions {
		status.Message = cmp.Or(condition.Message, status.Message)
		if len(condition.Reasons) > 0 {
			status.Message = condition.Reasons[0].Message
		}
	}
	return status
}
