// Package kueue holds the few facts about Kueue that Muster needs, without depending on its module.
package kueue

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
)

const (
	// Group is Kueue's API group.
	Group = "kueue.x-k8s.io"
	// Prefix starts the names of its labels, annotations and gates.
	Prefix = Group + "/"
	// QueueLabel puts a workload into a LocalQueue.
	QueueLabel = Prefix + "queue-name"
	// DefaultQueue is the LocalQueue in which Kueue's webhook puts a workload that names none, if it exists.
	DefaultQueue = "default"
	// OwnerLabel holds, on one of Kueue's Workloads, the UID of the object that it stands for.
	OwnerLabel = Prefix + "job-uid"
	// AdmissionGate holds a pod until Kueue has admitted it.
	AdmissionGate = Prefix + "admission"
	// MinParallelismAnnotation lets Kueue admit a workload with fewer pods than it asks for.
	MinParallelismAnnotation = Prefix + "job-min-parallelism"
	// RequiredTopologyAnnotation names a node label. Kueue keeps a template's pods within one value of it.
	RequiredTopologyAnnotation = Prefix + "podset-required-topology"
	// PreferredTopologyAnnotation is the same, where there is room.
	PreferredTopologyAnnotation = Prefix + "podset-preferred-topology"
	// MultiCluster is the manager of a workload that Kueue runs on another cluster.
	MultiCluster = Prefix + "multikueue"
)

var topologyAnnotations = []string{
	RequiredTopologyAnnotation,
	PreferredTopologyAnnotation,
	Prefix + "podset-unconstrained-topology",
	Prefix + "podset-slice-required-topology",
	Prefix + "podset-slice-required-topology-constraints",
}

// Places says whether a pod's or a template's annotations ask Kueue to choose its topology domain.
func Places(annotations map[string]string) bool {
	return slices.ContainsFunc(topologyAnnotations, labels.Set(annotations).Has)
}
