// Package api holds the labels, annotations and variables that Muster reads and writes.
// The WorkloadPolicy types are in the package below it.
package api

import (
	"slices"
	"strings"
)

// Prefix starts each of Muster's label and annotation keys.
const Prefix = "muster.dev/"

// LabelEnabled opts a namespace in, with the value "true".
const LabelEnabled = Prefix + "enabled"

// Annotations that users put on a workload.
const (
	// AnnotationGang turns gang scheduling on ("true") or off ("false").
	AnnotationGang = Prefix + "gang"
	// AnnotationMinAvailable asks for a gang that is smaller than the whole.
	AnnotationMinAvailable = Prefix + "min-available"
	// AnnotationQueue names the queue, in the gang scheduler or in Kueue.
	AnnotationQueue = Prefix + "queue"
	// AnnotationSameTopology names a node label. Each group stays within one value of it.
	AnnotationSameTopology = Prefix + "same-topology"
	// AnnotationExclusiveTopology is the same, and no other such group shares that value.
	AnnotationExclusiveTopology = Prefix + "exclusive-topology"
	// AnnotationStart orders the start of a group. Its one value is StartLeaderReady.
	AnnotationStart = Prefix + "start"
	// AnnotationRestart says what one failure recreates. Its one value is RestartGroup.
	AnnotationRestart = Prefix + "restart"
	// AnnotationMaxRestarts limits those restarts.
	AnnotationMaxRestarts = Prefix + "max-restarts"
	// AnnotationFramework asks for the rendezvous variables of FrameworkTorch or FrameworkJAX.
	AnnotationFramework = Prefix + "framework"
	// AnnotationOwner names an owner in the same namespace, as RESOURCE.GROUP/NAME.
	AnnotationOwner = Prefix + "owner"
	// AnnotationIgnoreWarnings lists rule ids, separated by commas.
	AnnotationIgnoreWarnings = Prefix + "ignore-warnings"
)

// Values of the annotations above.
const (
	StartLeaderReady = "leader-ready"
	RestartGroup     = "group"
	FrameworkTorch   = "torch"
	FrameworkJAX     = "jax"
)

// Annotations that Muster writes. The comments of such groups are in docs/annotations.md.
const (
	// AnnotationPlan holds Muster's decisions: on a workload, what it added; on a pod template,
	// what each pod is to get. An edit is undone.
	AnnotationPlan = Prefix + "plan"
	// AnnotationTPUSlice is a TPU pod's ACCELERATOR/TOPOLOGY.
	AnnotationTPUSlice = Prefix + "tpu-slice"
	// AnnotationTPUHosts is the number of hosts in that slice.
	AnnotationTPUHosts = Prefix + "tpu-hosts"
	// AnnotationMadeFor marks a PodGroup, budget or Service that the reconciler has made, and names its workload.
	// A label cannot do that: operators copy a workload's labels to PodGroups of their own.
	AnnotationMadeFor = Prefix + "made-for"
	// AnnotationSuspended says when Muster last suspended a stuck workload, and why. It stays after a resume.
	AnnotationSuspended = Prefix + "suspended"
	// AnnotationCause is the id of the cause, on an Event about a stuck workload.
	AnnotationCause = Prefix + "cause"
	// AnnotationRetriedAt is a time on a PodGroup. Changing it has coscheduling try waiting gangs again.
	AnnotationRetriedAt = Prefix + "retried-at"
	// AnnotationNominatedNode is the node that Muster last nominated for a pod.
	AnnotationNominatedNode = Prefix + "nominated-node"
	// AnnotationConfinedTo is the node label for which Muster has given a PodGroup its topology constraint.
	AnnotationConfinedTo = Prefix + "confined-to"
)

// Labels that Muster writes on pods.
const (
	// LabelManaged is "true", on the workload too.
	LabelManaged = Prefix + "managed"
	// LabelKind and LabelWorkload are the workload's kind and name.
	LabelKind     = Prefix + "kind"
	LabelWorkload = Prefix + "workload"
	// LabelRole is the role's name in lower case.
	LabelRole = Prefix + "role"
	// LabelGroup is the group's name and a hash. No group in another namespace has the same.
	LabelGroup = Prefix + "group"
	// LabelRank is the pod's place in its group, from 0, leader first. It is set where pods have an index.
	LabelRank = Prefix + "rank"
	// LabelPodGroup names the PodGroup of a pod that Muster put into a gang.
	LabelPodGroup = Prefix + "pod-group"
	// LabelExclusive marks the pods of a group that shares its topology domain with no other.
	LabelExclusive = Prefix + "exclusive"
	// LabelSlice marks the pods of one multi-host TPU slice.
	LabelSlice = Prefix + "slice"
	// LabelBesidePrefix takes a pod out of the anti-affinity of the group with that hash, while one preempts the other.
	LabelBesidePrefix = Prefix + "beside-"
	// LabelWithPrefix is what the affinity of a group or slice that may preempt asks for: "member" on its pods,
	// and "victim" on those that it is to preempt.
	LabelWithPrefix = Prefix + "with-"
)

// Values of a label with LabelWithPrefix: on the group's own pods, and on those that it is to preempt.
const (
	WithMember = "member"
	WithVictim = "victim"
)

// Scheduling gates that Muster writes.
const (
	// GateDomain holds a pod while Muster looks for a topology domain for its group.
	GateDomain = Prefix + "domain"
	// GateLeaderReady holds a pod until its group's leader is Ready.
	GateLeaderReady = Prefix + "leader-ready"
)

// Variables that Muster writes.
const (
	// EnvRank is the pod's rank, in indexed groups of two or more pods.
	EnvRank = "MUSTER_RANK"
	// EnvLeaderAddress is the DNS name of rank 0, where the pods of such a group all run at once and have names.
	EnvLeaderAddress = "MUSTER_LEADER_ADDRESS"
)

// KeysIn returns Muster's keys among some labels or annotations, in order.
func KeysIn(entries ...map[string]string) (keys []string) {
	for _, written := range entries {
		for key := range written {
			if strings.HasPrefix(key, Prefix) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
