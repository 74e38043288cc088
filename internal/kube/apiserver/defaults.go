package apiserver

import (
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	batchdefaults "k8s.io/kubernetes/pkg/apis/batch/v1"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/utils/ptr"
)

// ComparableJob returns a copy of a Job that has the API server's defaults, and lacks what the server
// generates from its name and UID. So it is the same at every step from a template into storage.
func ComparableJob(original *batchv1.Job) *batchv1.Job {
	job := original.DeepCopy()
	if !ptr.Deref(job.Spec.ManualSelector, false) {
		job.Spec.Selector = nil
		maps.DeleteFunc(job.Spec.Template.Labels, func(key, _ string) bool { return slices.Contains(JobLabels, key) })
	}
	batchdefaults.SetObjectDefaults_Job(job)
	return job
}

// DefaultPullPolicy returns what the API server chooses for an image.
func DefaultPullPolicy(image string) corev1.PullPolicy {
	container := corev1.Container{Image: image}
	coredefaults.SetDefaults_Container(&container)
	return container.ImagePullPolicy
}

// StoredVolume returns a volume as the API server stores it in a built-in kind, so that an update can find it again.
func StoredVolume(volume corev1.Volume) corev1.Volume {
	holder := corev1.PodTemplate{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Volumes: []corev1.Volume{*volume.DeepCopy()}}}}
	coredefaults.SetObjectDefaults_PodTemplate(&holder)
	return holder.Template.Spec.Volumes[0]
}
