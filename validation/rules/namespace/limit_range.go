package namespace

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var limitRangeRule = validation.Rule{
	ID: "limit-range", Severity: validation.Warning, Check: checkLimitRanges,
	Summary: "A LimitRange refuses the pods or their claims by its minimum, maximum or ratio, or its defaults make the pods invalid.",
	Remedy:  "Set requests and limits within the range, or have the range changed.",
}

func checkLimitRanges(s *validation.Subject) field.ErrorList {
	if len(s.Defaults.LimitRanges) == 0 || predict.RunsElsewhere(s.Model()) {
		return nil
	}
	errs := eachRoleAtBest(s, func(w *predict.Workload, role *workload.Role) field.ErrorList {
		return slices.Concat(spoiledByDefaults(w, role), outOfRange(w, role))
	})
	for _, claim := range s.ClaimTemplates {
		errs = append(errs, claimOutOfRange(s.Defaults.LimitRanges, claim.Spec, claim.SpecPath().Field())...)
	}
	return errs
}

const rangeRefuses = "the LimitRange %q refuses it: %s"

func outOfRange(w *predict.Workload, role *workload.Role) (errs field.ErrorList) {
	pod := w.FinalPod(role).Pod
	for _, limits := range w.Defaults.LimitRanges {
		for container := range podspec.Containers(&pod.Spec) {
			for _, why := range apiserver.ContainerOutOfRange(limits, container) {
				errs = append(errs, aboutResources(role, container.Name, fmt.Sprintf(rangeRefuses, limits.Name, why)))
			}
		}
		for _, why := range apiserver.PodOutOfRange(limits, pod) {
			errs = append(errs, validation.Remark(specPath(role), rangeRefuses, limits.Name, why))
		}
	}
	for i, volume := range role.Template.Spec.Volumes {
		if source := volume.Ephemeral; source != nil && source.VolumeClaimTemplate != nil {
			path := specPath(role).Child("volumes").Index(i).Child("ephemeral", "volumeClaimTemplate", "spec")
			errs = append(errs, claimOutOfRange(w.Defaults.LimitRanges, &source.VolumeClaimTemplate.Spec, path)...)
		}
	}
	return errs
}

func claimOutOfRange(ranges []*corev1.LimitRange, spec *corev1.PersistentVolumeClaimSpec, path *field.Path) (errs field.ErrorList) {
	for _, limits := range ranges {
		for _, why := range apiserver.ClaimOutOfRange(limits, spec) {
			errs = append(errs, validation.Remark(path.Child("resources"), rangeRefuses, limits.Name, why))
		}
	}
	return errs
}

// spoiledByDefaults finds a pod that is valid as written, and not once it has, say, a default limit below its request.
func spoiledByDefaults(w *predict.Workload, role *workload.Role) (errs field.ErrorList) {
	faults := func(spec *corev1.PodSpec) field.ErrorList {
		return validation.Selected(apiserver.ValidatePod(apiserver.Sized(spec), field.NewPath("pod")), validation.AboutResources)
	}
	spec := &w.FinalPod(role).Spec
	found := faults(spec)
	if len(found) == 0 || len(faults(&role.Template.Spec)) > 0 {
		return nil
	}
	for _, err := range found {
		message := fmt.Sprintf("a LimitRange's default makes the pod invalid: %v %s; set both request and limit", err.BadValue, err.Detail)
		if container := containerAt(spec, err.Field); container != "" {
			errs = append(errs, aboutResources(role, container, message))
		} else {
			errs = append(errs, validation.Remark(specPath(role).Child("resources"), "%s", message))
		}
	}
	return errs
}

// containerAt returns the name of the container in which a field lies, if any.
func containerAt(spec *corev1.PodSpec, place string) string {
	for list, containers := range map[string][]corev1.Container{"initContainers": spec.InitContainers, "containers": spec.Containers} {
		for i := range containers {
			if apiserver.Under(place, field.NewPath("pod", "spec", list).Index(i).String()) {
				return containers[i].Name
			}
		}
	}
	return ""
}
