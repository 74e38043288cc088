package defaulting

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/apiserver"
	"github.com/muster-dev/muster/workload"
)

// defaultPullPolicy returns what the API server chooses for an image.
func defaultPullPolicy(image string) corev1.PullPolicy {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Image: image}}}}
	apiserver.DefaultTemplate(&template)
	return template.Spec.Containers[0].ImagePullPolicy
}

// storedVolume returns a volume as the API server will store it, so that an update can find it again.
func storedVolume(w *workload.Workload, volume corev1.Volume) corev1.Volume {
	if !w.Kind.Builtin {
		return volume
	}
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Volumes: []corev1.Volume{*volume.DeepCopy()}}}
	apiserver.DefaultTemplate(&template)
	return template.Spec.Volumes[0]
}
