package validation

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// checkSharedMemory finds several GPUs that would share the runtime's default /dev/shm, through which
// their processes exchange data.
func checkSharedMemory(s *subject, role *workload.Role) (errs field.ErrorList) {
	spec := &role.Template.Spec
	for i := range spec.Containers {
		container := &spec.Containers[i]
		gpus := podspec.GPUs(container)
		if gpus < 2 || spec.HostIPC || slices.ContainsFunc(container.VolumeMounts, coversSharedMemory) || getsSharedMemory(s, role) {
			continue
		}
		errs = append(errs, remark(role.TemplatePath.Field().Child("spec", "containers").Index(i),
			"%d GPUs share the default 64 MiB /dev/shm, which NCCL can fill; mount an emptyDir with medium Memory there", gpus))
	}
	return errs
}

func coversSharedMemory(mount corev1.VolumeMount) bool {
	cleaned := path.Clean(mount.MountPath)
	return cleaned == podspec.SharedMemoryPath || cleaned == path.Dir(podspec.SharedMemoryPath)
}

// getsSharedMemory says whether a policy gives the role's pods a volume there.
func getsSharedMemory(s *subject, role *workload.Role) bool {
	p := s.plan(role)
	return p != nil && (p.Pod.SharedMemory || slices.ContainsFunc(p.Pod.VolumeMounts, coversSharedMemory))
}
