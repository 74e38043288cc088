package apiserver

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// outline returns the fields of a template on which its holder has rules that a pod has not. The rest
// is left out, so that a template is validated once, as a pod.
func outline(template *corev1.PodTemplateSpec) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		RestartPolicy:         template.Spec.RestartPolicy,
		ActiveDeadlineSeconds: template.Spec.ActiveDeadlineSeconds,
		Hostname:              template.Spec.Hostname, // Judged even where each pod's is replaced.
	}}
}

// outlineJob returns a copy of the spec with an outline for a template.
func outlineJob(spec batchv1.JobSpec) batchv1.JobSpec {
	template := spec.Template
	spec.Template = outline(&template)
	if spec.PodFailurePolicy != nil { // Its rules refer to containers by name.
		spec.Template.Spec.InitContainers = namesOnly(template.Spec.InitContainers)
		spec.Template.Spec.Containers = namesOnly(template.Spec.Containers)
	}
	return *spec.DeepCopy()
}

func namesOnly(containers []corev1.Container) []corev1.Container {
	named := make([]corev1.Container, len(containers))
	for i := range containers {
		named[i].Name = containers[i].Name
	}
	return named
}

// aboutOutline spots an error about what an outline lacks, or that ValidatePod reports too.
func aboutOutline(err *field.Error) bool {
	_, inner, found := strings.Cut(err.Field, "spec.template.")
	return found && (Under(inner, "spec.containers") || Under(inner, "spec.initContainers") || Under(inner, "labels"))
}
