package gang

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

const coschedulingGroupLabel = "scheduling.x-k8s.io/pod-group"

// schedulerPlugins is the coscheduling plugin of kubernetes-sigs/scheduler-plugins.
type schedulerPlugins struct{}

// coschedulingSpec stands in for the upstream type, whose module holds a whole scheduler.
type coschedulingSpec struct {
	MinMember              int32               `json:"minMember"`
	MinResources           corev1.ResourceList `json:"minResources,omitempty"`
	ScheduleTimeoutSeconds int32               `json:"scheduleTimeoutSeconds,omitempty"`
}

func (schedulerPlugins) Name() string          { return "scheduler-plugins" }
func (schedulerPlugins) SchedulerName() string { return "scheduler-plugins-scheduler" }
func (schedulerPlugins) Queues() *Queues       { return nil }

func (schedulerPlugins) Traits() Traits {
	return Traits{MissesRoom: true, ResourcesBarPreemption: true, Wording: Wording{
		Fallen:  `rejection in (?:PostFilter|Unreserve)|rejected due to timeout|failed recently`,
		NoRoom:  `resource gap`,
		Short:   `cannot find enough sibling pods|due to gated pods`,
		NoGroup: `PodGroup not found`,
	}}
}

func (schedulerPlugins) Join(m Member) Keys {
	return Keys{Labels: map[string]string{coschedulingGroupLabel: m.Gang}}
}

func (schedulerPlugins) GangOf(pod *metav1.ObjectMeta, _ *corev1.PodSpec) string {
	return pod.Labels[coschedulingGroupLabel]
}

func (schedulerPlugins) PodGroupResource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "scheduling.x-k8s.io", Version: "v1alpha1", Resource: "podgroups"}
}

func (schedulerPlugins) EncodeSpec(gang Spec) json.RawMessage {
	return jsondoc.Marshal(coschedulingSpec{
		MinMember: gang.Min, MinResources: settled(gang.Resources), ScheduleTimeoutSeconds: gang.TimeoutSeconds,
	})
}

func (schedulerPlugins) Asked(*workload.Workload, *workload.Role) Request   { return Request{} }
func (schedulerPlugins) Extras(*workload.Workload, []*workload.Role) Extras { return Extras{} }

func (schedulerPlugins) ReadPodGroup(podGroup *unstructured.Unstructured) (Spec, error) {
	spec, err := specOf[coschedulingSpec](podGroup)
	return Spec{Min: spec.MinMember, Resources: spec.MinResources, TimeoutSeconds: spec.ScheduleTimeoutSeconds}, err
}

// ReadStatus has nothing to tell: the plugin gives its reasons on the pods.
func (schedulerPlugins) ReadStatus(*unstructured.Unstructured) Status { return Status{} }
