package apiserver

import (
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	batchdefaults "k8s.io/kubernetes/pkg/apis/batch/v1"
)

// ComparableJob returns a copy of a Job that has the API server's defaults, and lacks what the server
// generates from its name and UID. So it is the same at every step from a template into storage.
func ComparableJob(original *batchv1.Job) *batchv1.Job {
	job := original.DeepCopy()
	if manual := job.Spec.ManualSelector; manual == nil || !*manual {
		job.Spec.Selector = nil
		maps.DeleteFunc(job.Spec.Template.Labels, func(key, _ string) bool {
			return slices.Contains(jobNameLabels, key) || slices.Contains(jobUIDLabels, key)
		})
	}
	batchdefaults.SetObjectDefaults_Job(job)
	return job
}
