package main

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
)

// gpuNodes returns nodes with 8 GPUs each, four to a zone.
func gpuNodes(count int) (nodes []cluster.Node) {
	for i := range count {
		nodes = append(nodes, cluster.Node{
			Name:     fmt.Sprint("gpu-", i),
			Labels:   map[string]string{corev1.LabelTopologyZone: fmt.Sprint("zone-", i/4)},
			Capacity: map[corev1.ResourceName]string{"cpu": "96", "memory": "1Ti", "nvidia.com/gpu": "8"},
		})
	}
	return nodes
}
