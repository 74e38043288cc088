package defaulting

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

// defaultPullPolicy returns what the API server chooses for an image.
func defaultPullPolicy(image string) corev1.PullPolicy {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Image: image}}}}
	apiserver.DefaultTemplate(&template)
	return template.Spec.Containers[0].ImagePullPolicy
}

// storedVolume returns a volume as the API server stores it in a built-in kind, so that an update can find it again.
func storedVolume(volume corev1.Volume) corev1.Volume {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Volumes: []corev1.Volume{*volume.DeepCopy()}}}
	apiserver.DefaultTemplate(&template)
	return template.Spec.Volumes[0]
}
