package payload

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Node returns a node with 8 GPUs, and with as many labels and images as a cloud's nodes have.
func Node(index int) *corev1.Node {
	name := fmt.Sprintf("gpu-node-%05d", index)
	labels := map[string]string{
		corev1.LabelHostname:           name,
		corev1.LabelOSStable:           "linux",
		corev1.LabelArchStable:         "amd64",
		corev1.LabelInstanceTypeStable: "gpu-8",
		corev1.LabelTopologyRegion:     "east",
		corev1.LabelTopologyZone:       fmt.Sprint("east-", index%3),
		"example.com/block":            fmt.Sprint("block-", index/256),
		"example.com/rack":             fmt.Sprint("rack-", index/16),
		PoolLabel:                      Pool,
	}
	for i := range 16 {
		labels[fmt.Sprint("feature.node.kubernetes.io/feature-", i)] = "true"
	}
	capacity := resources("208", "1800Gi", "8")
	capacity[corev1.ResourcePods] = resource.MustParse("110")
	capacity[corev1.ResourceEphemeralStorage] = resource.MustParse("5Ti")
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: string(GPU), Value: "present", Effect: corev1.TaintEffectNoSchedule}}},
		Status: corev1.NodeStatus{
			Capacity: capacity, Allocatable: capacity,
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady"}},
		},
	}
	for i := range 20 {
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{
			Names: []string{fmt.Sprintf("example.com/images/image-%d@sha256:%064d", i, i)}, SizeBytes: 1 << 30,
		})
	}
	return node
}
