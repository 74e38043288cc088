package spec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var controllerClashRule = validation.Rule{
	ID: "controller-clash", Severity: validation.Error, Check: validation.EachTemplate(checkControllerClash),
	Summary: "The controller adds a volume, mount or container with the same name or path as one in the template.",
	Remedy:  "Rename yours, or mount it elsewhere.",
}

func checkControllerClash(s *validation.Subject, role *workload.Role) field.ErrorList {
	return slices.Concat(volumeClashes(s, role), mountClashes(s, role), containerClashes(s, role))
}

func volumeClashes(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	written := role.Template.Spec.Volumes
	for _, added := range s.CreatedPod(role).Spec.Volumes[len(written):] {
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

func mountClashes(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	for i := range role.Template.Spec.Containers {
		written := role.Template.Spec.Containers[i].VolumeMounts
		for _, added := range s.CreatedPod(role).Spec.Containers[i].VolumeMounts[len(written):] {
			if j := slices.IndexFunc(written, func(mount corev1.VolumeMount) bool { return mount.MountPath == added.MountPath }); j >= 0 {
				path := role.TemplatePath.Field().Child("spec", "containers").Index(i).Child("volumeMounts").Index(j).Child("mountPath")
				errs = append(errs, field.Invalid(path, added.MountPath, "the controller mounts its volume "+added.Name+" here; choose another path"))
			}
		}
	}
	return errs
}

func containerClashes(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	written, created := &role.Template.Spec, &s.CreatedPod(role).Spec
	for _, added := range slices.Concat(created.InitContainers[len(written.InitContainers):], created.Containers[len(written.Containers):]) {
		for path, container := range role.Containers() {
			if container.Name == added.Name {
				errs = append(errs, field.Invalid(path.Child("name").Field(), added.Name, "the controller adds a container of this name; rename yours"))
			}
		}
	}
	return errs
}
