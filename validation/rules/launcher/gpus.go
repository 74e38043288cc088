package launcher

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/words"
)

// wholeGPUs returns the GPUs that a container sees. It reports false where its limits do not tell: the GPUs are
// shared or split, or come by another way than the device plugin.
func wholeGPUs(pod *corev1.Pod, container *corev1.Container) (int64, bool) {
	security := container.SecurityContext
	if len(container.Resources.Claims) > 0 || security != nil && ptr.Deref(security.Privileged, false) ||
		podspec.Literal(container, "NVIDIA_VISIBLE_DEVICES") != "" || usesMPS(container) {
		return 0, false
	}
	for name := range container.Resources.Limits {
		if !strings.HasSuffix(string(name), "/gpu") && words.AnyIn(string(name), "gpu", "mig-", "/tpu") {
			return 0, false
		}
	}
	for _, entries := range []map[string]string{pod.Spec.NodeSelector, pod.Annotations} {
		for key, value := range entries {
			if strings.Contains(key, "gpu") && value != "none" && words.AnyIn(key+value, "shar", "SHARED", "fraction", "partition", "MIG") {
				return 0, false
			}
		}
	}
	return podspec.GPUs(container), true
}

// usesMPS says that a container sets up NVIDIA's Multi-Process Service, which is for several processes on one GPU.
func usesMPS(container *corev1.Container) bool {
	return podspec.Mentions(container, "nvidia-cuda-mps") ||
		slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool { return strings.HasPrefix(v.Name, "CUDA_MPS_") })
}

// podGPUs is wholeGPUs for all of a pod's containers.
func podGPUs(pod *corev1.Pod) (total int64, known bool) {
	for i := range pod.Spec.Containers {
		gpus, known := wholeGPUs(pod, &pod.Spec.Containers[i])
		if !known {
			return 0, false
		}
		total += gpus
	}
	return total, true
}
