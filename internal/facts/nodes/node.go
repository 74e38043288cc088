// Package nodes summarises a cluster's nodes, so that a question about them is answered without visiting each.
package nodes

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unique"

	corev1 "k8s.io/api/core/v1"
)

// Node is the part of a node that decides which pods it can hold.
type Node struct {
	name string
	// Most labels are the same on many nodes, so they are interned.
	labels      []unique.Handle[label]
	taints      []corev1.Taint
	allocatable []amount
}

type label struct{ key, value string }

type amount struct {
	name  unique.Handle[corev1.ResourceName]
	value float64
}

// Trim returns what matters of a node. Its heartbeats, its health and the pods on it change nothing here.
func Trim(node *corev1.Node) *Node {
	return trim(node, slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool { return Passes(taint.Key) }))
}

// TrimAsIs also keeps a cordon and the taints that will pass, which keep pods off the node now.
func TrimAsIs(node *corev1.Node) *Node {
	taints := node.Spec.Taints
	if node.Spec.Unschedulable {
		taints = append(slices.Clip(taints), corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	return trim(node, taints)
}

// SummarizeAsIs indexes nodes as they are now.
func SummarizeAsIs(nodes []corev1.Node) *Summary {
	trimmed := make([]*Node, len(nodes))
	for i := range nodes {
		trimmed[i] = TrimAsIs(&nodes[i])
	}
	return Summarize(trimmed)
}

func trim(node *corev1.Node, taints []corev1.Taint) *Node {
	trimmed := &Node{name: node.Name, labels: make([]unique.Handle[label], 0, len(node.Labels))}
	for _, key := range slices.Sorted(maps.Keys(node.Labels)) {
		trimmed.labels = append(trimmed.labels, unique.Make(label{key, node.Labels[key]}))
	}
	for _, taint := range taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule {
			trimmed.taints = append(trimmed.taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	slices.SortFunc(trimmed.taints, func(a, b corev1.Taint) int { return cmp.Compare(a.ToString(), b.ToString()) })
	allocatable := AmountsOf(node.Status.Allocatable)
	for _, name := range allocatable.Names() {
		trimmed.allocatable = append(trimmed.allocatable, amount{unique.Make(name), allocatable[name]})
	}
	return trimmed
}

// passingTaints start the keys of taints that tell a node's state, and go when that has passed.
var passingTaints = []string{
	"node.kubernetes.io/",
	"node.cloudprovider.kubernetes.io/",
	"node.cluster.x-k8s.io/",
	"readiness.k8s.io/",
	"ToBeDeletedByClusterAutoscaler",
	"ignore-taint.cluster-autoscaler.kubernetes.io/",
	"startup-taint.cluster-autoscaler.kubernetes.io/",
	"status-taint.cluster-autoscaler.kubernetes.io/",
	"karpenter.sh/",
}

// Passes says whether a taint goes by itself.
func Passes(taintKey string) bool {
	// Network and storage agents hold a new node with a taint of their own.
	return strings.HasSuffix(taintKey, "/agent-not-ready") ||
		slices.ContainsFunc(passingTaints, func(prefix string) bool { return strings.HasPrefix(taintKey, prefix) })
}
