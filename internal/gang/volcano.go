package gang

import (
	"bytes"
	"cmp"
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

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/names"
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
	return Traits{
		CountsSucceeded: true, OverlooksBestEffort: true, RoleAnnotation: volcanoRoleAnnotation,
		AdmitsEarlyPodsWith: schema.GroupVersionResource{Group: "topology.volcano.sh", Version: "v1alpha1", Resource: "hypernodes"}, // 1.12
		Placing:             Placing{Polls: true, EvictsAcrossNodes: true, NominationBarsPreemption: true, NeedsMarkers: true, Topologies: volcanoTopologies},
		Wording: Wording{
			Fallen: `can possibly be assigned`,
			NoRoom: `tasks in gang unschedulable`,
			Queued: `pod group is not ready`,
			Short:  `[Nn]ot enough valid (?:pods|tasks)`,
		},
	}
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
		Named: named,
		OfPod: func(_, template workload.Metadata) Naming { return named(template) },
		ForPod: func(queue string) Keys {
			return Keys{Annotations: map[string]string{scheduling.QueueNameAnnotationKey: queue}}
		},
		KeepsGroup:      func(_, _ *metav1.ObjectMeta) bool { return true },
		GroupAnnotation: scheduling.KubeGroupNameAnnotationKey,
		OperatorsGroup:  true,
	}
}

// Join gives a particular pod no task name. Volcano takes a node that has refused one pod of a task for a
// node that refuses all of them.
func (volcano) Join(m Member) Keys {
	annotations := map[string]string{scheduling.KubeGroupNameAnnotationKey: m.Gang}
	switch own := m.Annotations[volcanoRoleAnnotation]; {
	case !m.Particular:
		annotations[volcanoRoleAnnotation] = cmp.Or(own, m.Role)
	case own != "":
		annotations[volcanoRoleAnnotation] = ""
	}
	return Keys{Annotations: annotations}
}

func (volcano) GangOf(pod *metav1.ObjectMeta, _ *corev1.PodSpec) string {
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
	for _, part := range gang.Parts {
		policy := scheduling.SubGroupPolicySpec{
			Name: part.Role, SubGroupSize: &part.Pods, MatchLabelKeys: []string{api.LabelGroup},
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{api.LabelRole: names.LabelValue(part.Role)}},
		}
		_ = json.Unmarshal(part.Topology, &policy.NetworkTopology) // This file encoded it.
		spec.SubGroupPolicy = append(spec.SubGroupPolicy, policy)
	}
	return jsondoc.Marshal(spec)
}

// Asked leaves to Volcano each Job of a workload that states a minimum for itself alone.
func (volcano) Asked(w *workload.Workload, role *workload.Role) Request {
	const key = scheduling.VolcanoGroupMinMemberAnnotationKey
	return Request{Minimum: minimumOfJob(w, role, key), OwnGroup: jobTemplate(role).Annotations[key] != ""}
}

// Extras applies a template's network topology to each group of that role, as Volcano does to each Job.
func (volcano) Extras(w *workload.Workload, roles []*workload.Role) Extras {
	written := merged(w, roles)
	extras := Extras{
		Labels:      withPrefix(written.Labels, scheduling.AnnotationPrefix),
		Annotations: withPrefix(written.Annotations, scheduling.AnnotationPrefix),
		Topologies:  map[string]json.RawMessage{},
	}
	whole, first := volcanoNetwork(merged(w, nil)), volcanoNetwork(&roles[0].Template.ObjectMeta)
	group := roles[0].Group
	uniform := group.Count <= 1 || !group.SharesStage
	for _, role := range roles {
		network := volcanoNetwork(&role.Template.ObjectMeta)
		if uniform = uniform && role.Group == group && bytes.Equal(network, first); network != nil {
			extras.Topologies[strings.ToLower(role.Name)] = network
		}
	}
	if uniform && first != nil {
		whole, extras.Topologies = first, nil // It says the same, and Volcano before 1.14 has no subgroups.
	}
	if whole != nil {
		extras.Spec = jsondoc.Marshal(map[string]json.RawMessage{"networkTopology": whole})
	}
	return extras
}

// volcanoNetwork returns the network topology that annotations ask for, or nil.
func volcanoNetwork(meta *metav1.ObjectMeta) json.RawMessage {
	mode, tier := meta.Annotations[volcanoModeAnnotation], meta.Annotations[volcanoTierAnnotation]
	if mode == "" && tier == "" {
		return nil
	}
	network := scheduling.NetworkTopologySpec{Mode: scheduling.HardNetworkTopologyMode}
	if strings.EqualFold(mode, string(scheduling.SoftNetworkTopologyMode)) {
		network.Mode = scheduling.SoftNetworkTopologyMode
	}
	if highest, err := strconv.Atoi(tier); err == nil && highest >= 0 {
		network.HighestTierAllowed = &highest
	}
	return jsondoc.Marshal(network)
}

func (volcano) ReadPodGroup(podGroup *unstructured.Unstructured) (Spec, error) {
	spec, err := specOf[scheduling.PodGroupSpec](podGroup)
	gang := Spec{
		Min: spec.MinMember, Roles: spec.MinTaskMember, Resources: ptr.Deref(spec.MinResources, nil),
		Queue: spec.Queue, PriorityClass: spec.PriorityClassName,
	}
	for _, policy := range spec.SubGroupPolicy {
		gang.Parts = append(gang.Parts, Part{Role: policy.Name, Pods: ptr.Deref(policy.SubGroupSize, 1), Topology: jsondoc.Marshal(policy.NetworkTopology)})
	}
	return gang, err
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
