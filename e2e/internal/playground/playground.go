// Package playground describes the nodes of "make demo" and "make up", which the tutorial counts on.
package playground

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
)

// Size is the number of nodes that "make up" has.
const Size = 16

// Nodes returns nodes with 8 GPUs each, four to a zone.
func Nodes(count int) (nodes []cluster.Node) {
	for i := range count {
		nodes = append(nodes, cluster.Node{
			Name:     fmt.Sprint("gpu-", i),
			Labels:   map[string]string{corev1.LabelTopologyZone: fmt.Sprint("zone-", i/4)},
			Capacity: map[corev1.ResourceName]string{"cpu": "96", "memory": "1Ti", "nvidia.com/gpu": "8"},
		})
	}
	return nodes
}
