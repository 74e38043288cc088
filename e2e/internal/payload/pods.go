package payload

import (
	"fmt"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GPU is the samples' accelerator.
const GPU corev1.ResourceName = "nvidia.com/gpu"

// template returns a training pod: one container with 8 GPUs, and helpers beside it.
func template(mainContainer string, size Size) corev1.PodTemplateSpec {
	main := container(mainContainer, size.Env)
	main.Resources = corev1.ResourceRequirements{
		Requests: resources("32", "256Gi", "8"),
		Limits:   resources("64", "256Gi", "8"),
	}
	main.VolumeMounts = []corev1.VolumeMount{{Name: "shm", MountPath: "/dev/shm"}, {Name: "data", MountPath: "/data"}}
	pod := corev1.PodSpec{
		Containers: []corev1.Container{main},
		Volumes: []corev1.Volume{
			{Name: "shm", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}}},
			{Name: "data", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
		},
	}
	for i := 1; i < size.Containers; i++ {
		pod.Containers = append(pod.Containers, container(fmt.Sprint("helper-", i), size.Env))
	}
	return corev1.PodTemplateSpec{Spec: pod}
}

func container(name string, variables int) corev1.Container {
	c := corev1.Container{
		Name: name, Image: "example.com/research/trainer:2.4.1",
		Command: []string{"python", "train.py", "--config=/data/pretrain.yaml"},
	}
	for i := range variables {
		c.Env = append(c.Env, corev1.EnvVar{Name: fmt.Sprint("TRAINER_SETTING_", i), Value: fmt.Sprint("value-", i)})
	}
	return c
}

func resources(cpu, memory, gpus string) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory), GPU: resource.MustParse(gpus),
	}
}

// PodOf returns the pod that the Job controller would create for one index of a stored Job.
func PodOf(job *batchv1.Job, index int) *corev1.Pod {
	template := job.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = job.Namespace, fmt.Sprintf("%s-%d", job.Name, index)
	pod.Spec.Hostname = pod.Name
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, batchv1.JobCompletionIndexAnnotation, strconv.Itoa(index))
	metav1.SetMetaDataLabel(&pod.ObjectMeta, batchv1.JobCompletionIndexAnnotation, strconv.Itoa(index))
	return pod
}

// OtherPod returns a pod that is none of Muster's business.
func OtherPod(namespace string, index int) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("web-", index), Labels: map[string]string{"app": "web"}},
		Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Name: "web", Image: "example.com/web:1.0"}}, AutomountServiceAccountToken: new(false),
		},
	}
}
