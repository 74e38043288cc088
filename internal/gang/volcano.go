package gang

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	scheduling "volcano.sh/apis/pkg/apis/scheduling/v1beta1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

const (
	volcanoRoleAnnotation = "volcano.sh/task-spec"
	volcanoModeAnnotation = "volcano.sh/network-topology-mode"
	volcanoTierAnnotation = "volcano.sh/network-topology-highest-tier"
)

// volcano is the Volcano scheduler.
type volcano struct{}

func (volcano) Name() string          { return "volcano" }
func (volcano) SchedulerName() string { return "volcano" }

func (volcano) Traits() Traits {
	return Traits{CountsSucceeded: true, Wording: Wording{
		Fallen: `can possibly be assigned`,
		NoRoom: `tasks in gang unschedulable`,
		Queued: `pod group is not ready`,
		Short:  `[Nn]ot enough valid (?:pods|tasks)`,
	}}
}

func (volcano) Queues() *Queues {
	named := func(m workload.Metadata) Naming { return inAnnotation(m, scheduling.QueueNameAnnotationKey) }
	return &Queues{
		Resource: scheduling.SchemeGroupVersion.WithResource("queues"),
		Default:  scheduling.DefaultQueue,
		Open: func(queue *unstructured.Unstructured) bool {
			// A new queue has no state until Volcano's controller has seen it, and then it is open.
			state, _, _ := unstructured.NestedString(queue.Object, "status", "state")
			return state == "" || state == string(scheduling.QueueStateOpen)
		},
		Named:           named,
		OfPod:           func(_, template workload.Metadata) Naming { return named(template) },
		KeepsGroup:      func(_, _ *metav1.ObjectMeta) bool { return true },
		GroupAnnotation: scheduling.KubeGroupNameAnnotationKey,
		OperatorsGroup:  true,
	}
}

func (volcano) Join(gang, role string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Annotations: map[string]string{scheduling.KubeGroupNameAnnotationKey: gang, volcanoRoleAnnotation: role}}
}

func (volcano) GangOf(pod *metav1.ObjectMeta) string {
	return pod.Annotations[scheduling.KubeGroupNameAnnotationKey]
}

func (volcano) PodGroupResource() schema.GroupVersionResource {
	return scheduling.SchemeGroupVersion.WithResource("podgroups")
}

func (volcano) EncodeSpec(gang Spec) json.RawMessage {
	spec := scheduling.PodGroupSpec{
		MinMember: gang.Min, MinTaskMember: maps.Clone(gang.Roles), Queue: gang.Queue, PriorityClassName: gang.PriorityClass,
	}
	maps.DeleteFunc(spec.MinTaskMember, func(_ string, pods int32) bool { return pods == 0 })
	if len(gang.Resources) > 0 {
		spec.MinResources = new(settled(gang.Resources))
	}
	return jsondoc.Marshal(spec)
}

func (volcano) Extras(written *metav1.ObjectMeta, _ bool) Extras {
	extras := Extras{
		Labels:      withPrefix(written.Labels, scheduling.AnnotationPrefix),
		Annotations: withPrefix(written.Annotations, scheduling.AnnotationPrefix),
	}
	mode, tier := written.Annotations[volcanoModeAnnotation], written.Annotations[volcanoTierAnnotation]
	if mode == "" && tier == "" {
		return extras
	}
	network := scheduling.NetworkTopologySpec{Mode: scheduling.HardNetworkTopologyMode}
	if strings.EqualFold(mode, string(scheduling.SoftNetworkTopologyMode)) {
		network.Mode = scheduling.SoftNetworkTopologyMode
	}
	if highest, err := strconv.Atoi(tier); err == nil && highest >= 0 {
		network.HighestTierAllowed = &highest
	}
	extras.Spec = jsondoc.Marshal(map[string]scheduling.NetworkTopologySpec{"networkTopology": network})
	return extras
}

func (volcano) ReadPodGroup(podGroup *unstructured.Unstructured) (Spec, error) {
	spec, err := specOf[scheduling.PodGroupSpec](podGroup)
	return Spec{
		Min: spec.MinMember, Roles: spec.MinTaskMember, Resources: ptr.Deref(spec.MinResources, nil),
		Queue: spec.Queue, PriorityClass: spec.PriorityClassName,
	}, err
}

func (volcano) ReadStatus(podGroup *unstructured.Unstructured) Status {
	stored := statusOf[scheduling.PodGroupStatus](podGroup)
	status := Status{Queued: stored.Phase == scheduling.PodGroupPending}
	for _, condition := range stored.Conditions {
		// The condition stays behind once the gang runs.
		if condition.Type == scheduling.PodGroupUnschedulableType && condition.Status == corev1.ConditionTrue && stored.Phase != scheduling.PodGroupRunning {
			status.Message = condition.Message
		}
	}
	return status
}
