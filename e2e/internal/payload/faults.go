package payload

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
)

// LongName is the one fault of [Broken] that JobSet's own webhook finds too.
const LongName = "name-length"

// Broken returns ten typical JobSets with one fault each, by the name of the fault. All pass the
// CRD's schema, and so reach a validating webhook.
func Broken() map[string]*jobset.JobSet {
	broken := map[string]*jobset.JobSet{}
	with := func(fault string) *jobset.JobSet {
		broken[fault] = JobSet(fault, Typical)
		return broken[fault]
	}
	pod := func(fault string) *corev1.PodSpec {
		return &with(fault).Spec.ReplicatedJobs[0].Template.Spec.Template.Spec
	}

	with(LongName).Name = strings.Repeat("n", 55)
	delete(with("required-label").Labels, TeamLabel)
	with("max-gpus").Spec.ReplicatedJobs[0].Replicas = MaxGPUs/8/Typical.Pods + 1
	many := &with("max-pods").Spec.ReplicatedJobs[0]
	many.Replicas = MaxPods/Typical.Pods + 1
	many.Template.Spec.Template.Spec.Containers[0].Resources = corev1.ResourceRequirements{}

	pod("restart-policy").RestartPolicy = corev1.RestartPolicyAlways
	pod("container-name").Containers[0].Name = "Trainer"
	pod("image").Containers[0].Image = ""
	pod("volume-mount").Containers[0].VolumeMounts[1].Name = "dataset"
	pod("request-above-limit").Containers[0].Resources.Requests[corev1.ResourceMemory] = resource.MustParse("1Ti")
	delete(pod("accelerator-limit").Containers[0].Resources.Limits, GPU)
	return broken
}
