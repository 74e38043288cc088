package spec

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var sharedMemoryRule = validation.Rule{
	ID: "shared-memory", Severity: validation.Warning, Check: validation.EachTemplate(checkSharedMemory),
	Summary: "A container with several GPUs has only the default 64 MiB of `/dev/shm`.",
	Remedy:  "Mount an `emptyDir` with `medium: Memory` at `/dev/shm`, or set `pod.sharedMemory` in a policy.",
}

func checkSharedMemory(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	spec := &role.Template.Spec
	for i := range spec.Containers {
		gpus := podspec.GPUs(&spec.Containers[i])
		if gpus < 2 || spec.HostIPC || role.Partial || slices.ContainsFunc(s.FinalPod(role).Spec.Containers[i].VolumeMounts, coversSharedMemory) {
			continue
		}
		errs = append(errs, validation.Remark(role.TemplatePath.Field().Child("spec", "containers").Index(i),
			"%d GPUs share the default 64 MiB /dev/shm, which NCCL can fill; mount an emptyDir with medium Memory there", gpus))
	}
	return errs
}

func coversSharedMemory(mount corev1.VolumeMount) bool {
	cleaned := path.Clean(mount.MountPath)
	return cleaned == podspec.SharedMemoryPath || cleaned == path.Dir(podspec.SharedMemoryPath)
}
