package gang

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

const (
	kaiAPIGroup        = "scheduling.run.ai"
	kaiGroupAnnotation = "pod-group-name"
	// kaiSkipAnnotation keeps KAI's own pod grouper from overwriting the group.
	kaiSkipAnnotation = "kai.scheduler/skip-podgrouper"
	kaiRoleLabel      = "kai.scheduler/subgroup-name"
	kaiQueueLabel     = "kai.scheduler/queue"
	kaiProjectLabel   = "project"
	kaiNodePoolLabel  = "kai.scheduler/node-pool"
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
			Reason  string `json:"reason"`
			Message string `json:"message"`
		} `json:"reasons"`
	} `json:"schedulingConditions"`
}

func (kai) Name() string          { return "kai" }
func (kai) SchedulerName() string { return "kai-scheduler" }

func (kai) Traits() Traits {
	return Traits{EvictsBelowMinimum: true, Placing: Placing{Polls: true, EvictsAcrossNodes: true, Topologies: kaiTopologies}, Wording: Wording{
		NoRoom: `were found for \d+ pods`,
		Lacks:  `didn't have enough resources: ([^\s,.]+(?: cores| memory)?)`,
	}}
}

func (kai) Queues() *Queues {
	return &Queues{
		Resource: schema.GroupVersionResource{Group: kaiAPIGroup, Version: "v2", Resource: "queues"},
		Default:  kaiDefaultQueue,
		Open:     func(*unstructured.Unstructured) bool { return true }, // KAI cannot close a queue.
		Named:    func(m workload.Metadata) Naming { return InLabel(m, kaiQueueLabel) },
		OfPod:    kaiQueueOfPod,
		ForPod:   func(queue string) Keys { return Keys{Labels: map[string]string{kaiQueueLabel: queue}} },
		KeepsGroup: func(run, template *metav1.ObjectMeta) bool {
			return run.Annotations[kaiSkipAnnotation] == "true" || template.Annotations[kaiSkipAnnotation] == "true"
		},
		GroupAnnotation: kaiGroupAnnotation,
	}
}

// kaiQueueOfPod follows KAI's pod grouper, which falls back on the queue of a project in the pod's node pool.
func kaiQueueOfPod(run, template workload.Metadata) Naming {
	project := cmp.Or(InLabel(run, kaiProjectLabel), InLabel(template, kaiProjectLabel))
	if pool, found := template.Labels[kaiNodePoolLabel]; found && project.Name != "" {
		project.Name += "-" + pool
	}
	return cmp.Or(InLabel(run, kaiQueueLabel), InLabel(template, kaiQueueLabel), project)
}

func (kai) Join(m Member) Keys {
	return Keys{
		Labels:      map[string]string{kaiRoleLabel: m.Role},
		Annotations: map[string]string{kaiGroupAnnotation: m.Gang, kaiSkipAnnotation: "true"},
	}
}

func (kai) GangOf(pod *metav1.ObjectMeta, _ *corev1.PodSpec) string {
	return pod.Annotations[kaiGroupAnnotation]
}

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
			first := condition.Reasons[0]
			status = Status{Message: first.Message, Queued: first.Reason == "OverLimit" || first.Reason == "NonPreemptibleOverQuota"}
		}
	}
	return status
}
