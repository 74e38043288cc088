package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload"
)

// checkControllerClash finds a volume, mount or container that the controller adds a second of.
func checkControllerClash(s *subject, role *workload.Role) field.ErrorList {
	return slices.Concat(volumeClashes(s, role), mountClashes(s, role), containerClashes(s, role))
}

func volumeClashes(s *subject, role *workload.Role) (errs field.ErrorList) {
	written := role.Template.Spec.Volumes
	for _, added := range s.pod(role).Spec.Volumes[len(written):] {
		if added.PersistentVolumeClaim != nil {
			continue // The kind has its own word on claim templates.
		}
		if i := slices.IndexFunc(written, func(volume corev1.Volume) bool { return volume.Name == added.Name }); i >= 0 {
			path := role.TemplatePath.Field().Child("spec", "volumes").Index(i).Child("name")
			errs = append(errs, field.Invalid(path, added.Name, "the controller adds a volume of this name; rename yours"))
		}
	}
	return errs
}

func mountClashes(s *subject, role *workload.Role) (errs field.ErrorList) {
	for i := range role.Template.Spec.Containers {
		written := role.Template.Spec.Containers[i].VolumeMounts
		for _, added := range s.pod(role).Spec.Containers[i].VolumeMounts[len(written):] {
			if j := slices.IndexFunc(written, func(mount corev1.VolumeMount) bool { return mount.MountPath == added.MountPath }); j >= 0 {
				path := role.TemplatePath.Field().Child("spec", "containers").Index(i).Child("volumeMounts").Index(j).Child("mountPath")
				errs = append(errs, field.Invalid(path, added.MountPath, "the controller mounts its volume "+added.Name+" here; choose another path"))
			}
		}
	}
	return errs
}

func containerClashes(s *subject, role *workload.Role) (errs field.ErrorList) {
	for _, added := range s.constraints().InitContainers {
		if added.Role != role.Name {
			continue
		}
		for path, container := range role.Containers() {
			if container.Name == added.Name {
				errs = append(errs, field.Invalid(path.Child("name").Field(), added.Name, "the controller adds an init container of this name; rename yours"))
			}
		}
	}
	return errs
}
