package gang

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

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
	kaiPrefix         = "kai.scheduler/"
	// kaiPatience outlasts the ten minutes for which the Job controller may hold back a replacement pod.
	kaiPatience = 15 * time.Minute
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

// kaiExtras are the fields that KAI's own pod grouper fills from a workload's labels and annotations.
type kaiExtras struct {
	Preemptibility       string           `json:"preemptibility,omitempty"`
	PreemptionDelay      *metav1.Duration `json:"preemptionDelay,omitempty"`
	StalenessGracePeriod *metav1.Duration `json:"stalenessGracePeriod,omitempty"`
	TopologyConstraint   kaiTopology      `json:"topologyConstraint,omitzero"`
}

type kaiTopology struct {
	Topology  string `json:"topology,omitempty"`
	Required  string `json:"requiredTopologyLevel,omitempty"`
	Preferred string `json:"preferredTopologyLevel,omitempty"`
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
	return Traits{EvictsBelowMinimum: true, Wording: Wording{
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

// Extras carries the labels over because a scheduler shard sees only the PodGroups with its node pool's.
func (kai) Extras(written *metav1.ObjectMeta, replacedSlowly bool) Extras {
	annotation := func(name string) string { return written.Annotations[kaiPrefix+name] }
	spec := kaiExtras{
		PreemptionDelay:      kaiDuration(annotation("preemption-delay")),
		StalenessGracePeriod: kaiDuration(annotation("staleness-grace-period")),
		TopologyConstraint:   kaiTopology{annotation("topology"), annotation("topology-required-placement"), annotation("topology-preferred-placement")},
	}
	if replacedSlowly {
		spec.StalenessGracePeriod = cmp.Or(spec.StalenessGracePeriod, &metav1.Duration{Duration: kaiPatience})
	}
	if value := written.Labels[kaiPrefix+"preemptibility"]; value == "preemptible" || value == "non-preemptible" {
		spec.Preemptibility = value
	}
	return Extras{Labels: withPrefix(written.Labels, kaiPrefix), Spec: jsondoc.Marshal(spec), PriorityClass: written.Labels["priorityClassName"]}
}

// kaiDuration passes over a bad value, as KAI does.
func kaiDuration(text string) *metav1.Duration {
	duration, err := time.ParseDuration(text)
	if err != nil {
		return nil
	}
	return &metav1.Duration{Duration: duration}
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
