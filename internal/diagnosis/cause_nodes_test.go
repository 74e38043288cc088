package diagnosis

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestOnlyTheNodesTellBusyFromTooSmall(t *testing.T) {
	for name, podGroup := range map[string]string{"single pods": "", "a gang": "crew"} {
		for gpus, want := range map[string]string{"": "cannot tell whether they are busy or too small", "2": "no-node-large-enough", "16": "Wait for other pods"} {
			s := newScene(indexedJob)
			s.eachPod(refused("0/1 nodes are available: 1 Insufficient nvidia.com/gpu."))
			if podGroup != "" {
				s.eachPod(func(p *corev1.Pod) { p.Labels["scheduling.x-k8s.io/pod-group"] = podGroup })
			}
			if gpus != "" {
				s.addNode(gpus)
			}
			said := fmt.Sprint(Diagnose(&s.Snapshot).Causes)
			if !strings.Contains(said, want) || gpus != "16" && strings.Contains(said, "Wait for") {
				t.Errorf("%s, and a node with %q GPUs: want %q, got %s", name, gpus, want, said)
			}
		}
	}
}

func TestNoAdviceToWaitWhereTheWorkloadItselfFillsTheNodes(t *testing.T) {
	s := newScene(indexedJob)
	s.eachPod(refused("0/1 nodes are available: 1 Insufficient nvidia.com/gpu."))
	s.addNode("8")
	if said := fmt.Sprint(Diagnose(&s.Snapshot).Causes); !strings.Contains(said, "would hold only 2 of the 3") || strings.Contains(said, "Wait for") {
		t.Errorf("three pods of 4 GPUs, and one node of 8: got %s", said)
	}
}
