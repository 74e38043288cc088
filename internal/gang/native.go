package gang

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// native is kube-scheduler itself, in one version of its PodGroup API.
type native struct {
	version string
	// scheduled is the type of the condition that the scheduler sets.
	scheduled string
	immutable bool
}

// No release of Kubernetes serves both: 1.36 has the first, and 1.37 the second.
var (
	nativeAlpha = native{version: "v1alpha2", scheduled: "PodGroupScheduled", immutable: true}
	nativeBeta  = native{version: "v1beta1", scheduled: "PodGroupInitiallyScheduled"}
)

// nativeSpec holds what both versions have. One release of the upstream types has only its own.
type nativeSpec struct {
	SchedulingPolicy struct {
		Gang struct {
			MinCount int32 `json:"minCount"`
		} `json:"gang"`
	} `json:"schedulingPolicy"`
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

type nativeStatus struct {
	Conditions []metav1.Condition `json:"conditions"`
}

func (native) Name() string          { return "native" }
func (native) SchedulerName() string { return corev1.DefaultSchedulerName }
func (native) Queues() *Queues       { return nil }

func (n native) Traits() Traits {
	return Traits{
		FixedMinimum: n.immutable, PriorityOfPods: true, ControlBarsResize: true,
		Finalizer: schedulingv1.GroupName + "/podgroup-protection",
		Enabling: "switch on the feature gate GenericWorkload, on Kubernetes 1.36 also GangScheduling, " +
			"and add the API to the API server's --runtime-config",
		Placing: Placing{NeedsMarkers: true, ConstraintAtCreation: nativeConstraint},
		Wording: Wording{
			Fallen: `pod group is unschedulable|waiting for minCount pods from a gang to be scheduled`,
			NoRoom: `minCount \(\d+\) cannot be satisfied`,
		},
	}
}

func (native) Join(m Member) Keys { return Keys{SchedulingGroup: m.Gang} }

func (native) GangOf(_ *metav1.ObjectMeta, spec *corev1.PodSpec) string {
	if spec.SchedulingGroup == nil {
		return ""
	}
	return ptr.Deref(spec.SchedulingGroup.PodGroupName, "")
}

func (n native) PodGroupResource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: schedulingv1.GroupName, Version: n.version, Resource: "podgroups"}
}

func (native) EncodeSpec(gang Spec) json.RawMessage {
	spec := nativeSpec{PriorityClassName: gang.PriorityClass}
	spec.SchedulingPolicy.Gang.MinCount = gang.Min
	return jsondoc.Marshal(spec)
}

func (native) Asked(*workload.Workload, *workload.Role) Request   { return Request{} }
func (native) Extras(*workload.Workload, []*workload.Role) Extras { return Extras{} }

func (native) ReadPodGroup(podGroup *unstructured.Unstructured) (Spec, error) {
	spec, err := specOf[nativeSpec](podGroup)
	return Spec{Min: spec.SchedulingPolicy.Gang.MinCount, PriorityClass: spec.PriorityClassName}, err
}

func (n native) ReadStatus(podGroup *unstructured.Unstructured) Status {
	condition := meta.FindStatusCondition(statusOf[nativeStatus](podGroup).Conditions, n.scheduled)
	if condition == nil || condition.Status != metav1.ConditionFalse {
		return Status{}
	}
	return Status{Message: condition.Message}
}

// GroupedByController says whether a pod came with a PodGroup of Kubernetes' own that is not Muster's. The Job
// controller gives it one under the feature gate WorkloadWithJob, on any back end, and that waits for the whole Job.
func GroupedByController(pod *corev1.Pod) bool {
	name := nativeAlpha.GangOf(&pod.ObjectMeta, &pod.Spec)
	return name != "" && name != pod.Labels[api.LabelPodGroup]
}
