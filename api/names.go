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

// Annotations that Muster writes.
const (
	// AnnotationPlan holds Muster's decisions: on a workload, what it added; on a pod template,
	// what each pod is to get.
	AnnotationPlan = Prefix + "plan"
	// AnnotationTPUSlice is a TPU pod's ACCELERATOR/TOPOLOGY.
	AnnotationTPUSlice = Prefix + "tpu-slice"
	// AnnotationTPUHosts is the number of hosts in that slice.
	AnnotationTPUHosts = Prefix + "tpu-hosts"
	// AnnotationMadeFor marks an object that the reconciler has made, and names its workload. LabelManaged
	// cannot do that: operators copy a workload's labels to PodGroups of their own.
	AnnotationMadeFor = Prefix + "made-for"
	// AnnotationSuspended says when Muster last suspended a stuck workload, and why.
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

// Labels that Muster writes. All are on pods; LabelManaged is on workloads too.
const (
	LabelManaged  = Prefix + "managed"
	LabelKind     = Prefix + "kind"
	LabelWorkload = Prefix + "workload"
	LabelRole     = Prefix + "role"
	LabelGroup    = Prefix + "group"
	// LabelRank is set where pods have an index.
	LabelRank = Prefix + "rank"
	// LabelPodGroup names the PodGroup of a pod that Muster put into a gang.
	LabelPodGroup = Prefix + "pod-group"
	// LabelExclusive marks the pods of a group that shares its topology domain with no other.
	LabelExclusive = Prefix + "exclusive"
	// LabelSlice marks the pods of one multi-host TPU slice.
	LabelSlice = Prefix + "slice"
	// LabelBesidePrefix, with the hash of a group, takes a pod out of that group's anti-affinity while one preempts the other.
	LabelBesidePrefix = Prefix + "beside-"
	// LabelWithPrefix, with the hash of a group or slice that may preempt, is what its pods' affinity asks for.
	LabelWithPrefix = Prefix + "with-"
)

// Values of a label with LabelWithPrefix: on the group's own pods, and on those that it is to preempt.
const (
	WithMember = "member"
	WithVictim = "victim"
)

// GateDomain is the scheduling gate that holds a pod while Muster looks for a topology domain for its group.
const GateDomain = Prefix + "domain"

// GateLeaderReady is the scheduling gate that holds a pod until its group's leader is Ready.
const GateLeaderReady = Prefix + "leader-ready"

// Variables in indexed groups of two or more pods.
const (
	EnvRank          = "MUSTER_RANK"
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
