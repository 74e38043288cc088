package kinds

import (
	"cmp"
	"strings"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

var raySubmitterPath = specPath.Child("submitterPodTemplate")

func raySubmitterPlace(w *workload.Workload, name string) workload.Place {
	if submitter := w.Role(raySubmitter); submitter != nil && name == w.Name() {
		return workload.Place{Role: submitter, Pods: submitter.Pods}
	}
	return workload.Place{}
}

// addSubmitter adds the Job that hands the entrypoint to the cluster once that is ready. On a borrowed cluster,
// nothing in the workload tells what the operator's own template would hold.
func (j rayJob) addSubmitter(w *workload.Workload) {
	var implied *corev1.PodTemplateSpec
	if container := j.defaultSubmitter(); j.makesCluster() && container.Image != "" {
		implied = &corev1.PodTemplateSpec{Spec: corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{container}}}
	}
	template := cmp.Or(j.SubmitterPodTemplate, implied)
	if template == nil || j.mode() != ray.K8sJobMode {
		return
	}
	var after []workload.Dependency
	for _, role := range w.Roles {
		after = append(after, workload.Dependency{Role: role.Name})
	}
	job := &workload.JobSpec{
		JobSpec: &batchv1.JobSpec{Template: *template, BackoffLimit: ptr.Deref(j.SubmitterConfig, ray.SubmitterConfig{}).BackoffLimit},
		Path:    specPath.Child("submitterConfig"), LongestName: w.Name(),
	}
	group := w.AddGroup(1, nil, &workload.Role{
		Name: raySubmitter, Template: &job.Template, Implied: implied, Job: job, Pods: 1,
		Path: raySubmitterPath, TemplatePath: raySubmitterPath, CountPath: raySubmitterPath,
	})
	group.Stage, group.After, group.Auxiliary = raySubmitter, after, true
}

func (j rayJob) defaultSubmitter() corev1.Container {
	return corev1.Container{
		Name: "ray-job-submitter", Image: rayContainer(&j.cluster.HeadGroupSpec.Template).Image,
		Resources: corev1.ResourceRequirements{Requests: cpuAndMemory("500m", "200Mi"), Limits: cpuAndMemory("1", "1Gi")},
	}
}

func (j rayJob) completeSubmitter(role *workload.Role, pod *corev1.Pod) {
	name := j.cluster.w.Name()
	merge(&pod.Labels, map[string]string{rayCreatorNameLabel: name, rayCreatorKindLabel: rayJobName, createdByLabel: rayOperator})
	completeJobPod(pod, role.Job, name, names.PlaceholderUID, 0)
	if len(pod.Spec.Containers) > 0 {
		dashboard := j.cluster.headAddress() + ":" + j.cluster.dashboardPort()
		j.submitFrom(&pod.Spec.Containers[0], dashboard, dashboard)
		j.cluster.addOwnToken(&pod.Spec.Containers[0])
	}
}

// submitFrom gives a container the gist of the operator's script, which also waits for the dashboard and follows the log.
func (j rayJob) submitFrom(container *corev1.Container, address, published string) {
	id := cmp.Or(j.status.JobId, j.JobId, j.cluster.w.Name()+raySuffix)
	if len(container.Command) == 0 {
		container.Command = []string{"/bin/bash", "-ce", "--"}
		container.Args = []string{"ray job submit --address http://" + address + " --submission-id " + id + " -- " + strings.TrimSpace(j.Entrypoint)}
	}
	container.Env = append(container.Env, variables("PYTHONUNBUFFERED", "1", "RAY_DASHBOARD_ADDRESS", published, "RAY_JOB_SUBMISSION_ID", id)...)
}

// submitsEntrypoint says that the operator, and no command of the user's, starts the job.
func (j rayJob) submitsEntrypoint() bool {
	ownCommand := j.SubmitterPodTemplate != nil && len(rayContainer(j.SubmitterPodTemplate).Command) > 0
	return j.mode() == ray.HTTPMode || j.mode() == ray.SidecarMode || j.mode() == ray.K8sJobMode && !ownCommand
}
