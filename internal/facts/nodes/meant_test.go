package nodes

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestMeant(t *testing.T) {
	const gpu = "nvidia.com/gpu"
	shapes := []Shape{{Allocatable: Amounts{"cpu": 1000, gpu: 8, "nvidia.com/mig-1g.5gb": 7}}}
	for asked, want := range map[corev1.ResourceName]string{
		"nvidia.com/gpus": gpu, "nvidia.com/GPU": gpu, "nvida.com/gpu": gpu, "nvidia.io/gpu": gpu,
		gpu: "", "amd.com/gpu": "", "google.com/tpu": "", "nvidia.com/mig-2g.5gb": "",
	} {
		if got := Meant(shapes, asked); got != want {
			t.Errorf("%s: want %q, got %q", asked, want, got)
		}
	}
}
