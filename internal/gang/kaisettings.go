package gang

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

const (
	kaiPrefix              = "kai.scheduler/"
	kaiMinimumAnnotation   = kaiPrefix + "batch-min-member"
	kaiSegmentAnnotation   = kaiPrefix + "segment-size"
	kaiPreemptibilityLabel = kaiPrefix + "preemptibility"
	// kaiPatience outlasts the ten minutes for which the Job controller may hold back a replacement pod.
	kaiPatience = 15 * time.Minute
)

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

// Asked leaves a workload to KAI's pod grouper if it asks for a tree of subgroups, whose shape differs from
// kind to kind. The grouper takes all roles or none.
func (kai) Asked(w *workload.Workload, role *workload.Role) Request {
	if role.Group.MayBeShards {
		return Request{Minimum: minimumOfJob(w, role, kaiMinimumAnnotation)}
	}
	roles := slices.DeleteFunc(slices.Clone(w.Roles), func(r *workload.Role) bool { return r.Ignored })
	all := merged(w, roles).Annotations
	segments := all[kaiSegmentAnnotation] != "" ||
		w.SubgroupSize > 0 && cmp.Or(all[kaiPrefix+"segment-topology-required-placement"], all[kaiPrefix+"segment-topology-preferred-placement"]) != ""
	forEachJob := slices.ContainsFunc(roles, func(r *workload.Role) bool {
		return kaiTopologyOf(jobTemplate(r)) != kaiTopology{} || r.Group.SharesStage && all[kaiMinimumAnnotation] != ""
	})
	forSomeRoles := slices.ContainsFunc(roles, func(r *workload.Role) bool {
		return kaiTopologyOf(&r.Template.ObjectMeta) != kaiTopologyOf(&role.Template.ObjectMeta)
	})
	return Request{OwnGroup: segments || forEachJob || forSomeRoles}
}

// Extras carries the labels over because a scheduler shard sees only the PodGroups with its node pool's.
func (kai) Extras(w *workload.Workload, roles []*workload.Role) Extras {
	written := merged(w, roles)
	spec := kaiExtras{
		PreemptionDelay:      kaiDuration(written.Annotations[kaiPrefix+"preemption-delay"]),
		StalenessGracePeriod: kaiDuration(written.Annotations[kaiPrefix+"staleness-grace-period"]),
		TopologyConstraint:   kaiTopologyOf(written),
	}
	if slices.ContainsFunc(roles, func(r *workload.Role) bool { return r.Job != nil }) {
		spec.StalenessGracePeriod = cmp.Or(spec.StalenessGracePeriod, &metav1.Duration{Duration: kaiPatience})
	}
	if value := written.Labels[kaiPreemptibilityLabel]; slices.Contains([]string{"preemptible", "semi-preemptible", "non-preemptible"}, value) {
		spec.Preemptibility = value
	}
	return Extras{Labels: withPrefix(written.Labels, kaiPrefix), Spec: jsondoc.Marshal(spec), PriorityClass: written.Labels["priorityClassName"]}
}

// kaiTopologyOf returns nothing for a topology without a level, in which KAI would place no pod.
func kaiTopologyOf(meta *metav1.ObjectMeta) kaiTopology {
	annotation := func(name string) string { return meta.Annotations[kaiPrefix+name] }
	topology := kaiTopology{annotation("topology"), annotation("topology-required-placement"), annotation("topology-preferred-placement")}
	if topology.Topology == "" || topology.Required == "" && topology.Preferred == "" {
		return kaiTopology{}
	}
	return topology
}

// kaiDuration passes over a bad value, as KAI does.
func kaiDuration(text string) *metav1.Duration {
	duration, err := time.ParseDuration(text)
	if err != nil {
		return nil
	}
	return &metav1.Duration{Duration: duration}
}
