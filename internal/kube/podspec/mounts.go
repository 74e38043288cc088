package podspec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// SharedMemoryPath is where the container runtime mounts 64 MiB, unless the pod mounts something itself.
const SharedMemoryPath = "/dev/shm"

// Mounts says whether any container or init container mounts a volume.
func Mounts(spec *corev1.PodSpec, volume string) bool {
	return slices.ContainsFunc(slices.Concat(spec.InitContainers, spec.Containers), func(c corev1.Container) bool {
		return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume })
	})
}
