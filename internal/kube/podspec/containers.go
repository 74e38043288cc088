package podspec

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// SharedMemoryPath is where the container runtime mounts 64 MiB, unless the pod mounts something itself.
const SharedMemoryPath = "/dev/shm"

// Containers yields the init containers and then the containers.
func Containers(spec *corev1.PodSpec) iter.Seq[*corev1.Container] {
	return func(yield func(*corev1.Container) bool) {
		for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

// Mounts says whether any container or init container mounts a volume.
func Mounts(spec *corev1.PodSpec, volume string) bool {
	for container := range Containers(spec) {
		if slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume }) {
			return true
		}
	}
	return false
}
