package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Defaults are the values that a policy fills in.
type Defaults struct {
	// Gang scheduling.
	// +optional
	Gang GangDefaults `json:"gang,omitzero"`
	// The queue that workloads wait in.
	// +optional
	Queue QueueDefaults `json:"queue,omitzero"`
	// Defaults for the job as a whole. Each goes to the kind's own field, and is skipped where there is none.
	// +optional
	Job JobDefaults `json:"job,omitzero"`
	// Defaults for every pod.
	// +optional
	Pod PodDefaults `json:"pod,omitzero"`
	// Defaults for every container and init container.
	// +optional
	Container ContainerDefaults `json:"container,omitzero"`
}

// GangDefaults choose a gang scheduler.
type GangDefaults struct {
	// The gang scheduler. It overrides the server's --gang-backend.
	// +optional
	// +kubebuilder:validation:Enum=none;volcano;scheduler-plugins;kai;native
	Backend string `json:"backend,omitempty"`
	// The name that the scheduler runs under, if it is not the usual one.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	SchedulerName string `json:"schedulerName,omitempty"`
	// How long placed members wait for the rest of their gang, where the back end has such a setting.
	// +optional
	// +kubebuilder:validation:Minimum=1
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
	// Whether a PodGroup states the resources that its gang needs. The default is true. Coscheduling is never told
	// those of a gang that may preempt, since it would refuse that gang first.
	// +optional
	MinResources *bool `json:"minResources,omitempty"`
	// Gives each gang a PodDisruptionBudget, so that a node drain cannot take one pod out of it.
	// +optional
	DisruptionBudget *bool `json:"disruptionBudget,omitempty"`
}

// QueueProvider is the system that holds a queue.
//
// +kubebuilder:validation:Enum=kueue;scheduler
type QueueProvider string

// The queue providers.
const (
	QueueProviderKueue     QueueProvider = "kueue"
	QueueProviderScheduler QueueProvider = "scheduler"
)

// QueueDefaults choose a queue.
type QueueDefaults struct {
	// Who holds the queue. Unset, it is the gang scheduler if that has queues, and otherwise Kueue.
	// +optional
	Provider QueueProvider `json:"provider,omitempty"`
	// The queue of a workload that names none.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`
}

// JobDefaults are defaults for a job as a whole.
type JobDefaults struct {
	// How many failures are retried.
	// +optional
	// +kubebuilder:validation:Minimum=0
	BackoffLimit *int32 `json:"backoffLimit,omitempty"`
	// How long a finished job is kept. Skipped for an object that Argo CD or Flux tracks, since they would run it again.
	// +optional
	// +kubebuilder:validation:Minimum=0
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
	// How long a job may run.
	// +optional
	// +kubebuilder:validation:Minimum=1
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
	// Which pods of an MPIJob or a Kubeflow job are deleted when it ends. Running frees what they hold.
	// +optional
	CleanPodPolicy CleanPodPolicy `json:"cleanPodPolicy,omitempty"`
}

// CleanPodPolicy says which pods are deleted when a job ends.
//
// +kubebuilder:validation:Enum=None;Running;All
type CleanPodPolicy string

// The policies for cleaning up.
const (
	CleanPodPolicyNone    CleanPodPolicy = "None"
	CleanPodPolicyRunning CleanPodPolicy = "Running"
	CleanPodPolicyAll     CleanPodPolicy = "All"
)

// PodDefaults are defaults for each pod.
type PodDefaults struct {
	// Labels, added key by key.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations, added key by key.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// The restart policy of a Job template that has none.
	// +optional
	// +kubebuilder:validation:Enum=Never;OnFailure
	RestartPolicy corev1.RestartPolicy `json:"restartPolicy,omitempty"`
	// The priority class.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// The service account. It must exist in each namespace that the policy matches.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// Tolerations, each added unless the pod has one for the same key and effect.
	// +optional
	// +listType=atomic
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Node selector entries, added key by key.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Node affinity, pod affinity and pod anti-affinity, each added where the pod has none.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// Pull secrets, added by name. Muster does not create them.
	// +optional
	// +listType=atomic
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Whether containers get variables for the namespace's Services.
	// +optional
	EnableServiceLinks *bool `json:"enableServiceLinks,omitempty"`
	// Volumes, added by name.
	// +optional
	// +listType=map
	// +listMapKey=name
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// Init containers, added by name. They run before the pod's own.
	// +optional
	// +listType=map
	// +listMapKey=name
	InitContainers []corev1.Container `json:"initContainers,omitempty"`
	// Mounts a memory-backed /dev/shm in accelerator pods that have none.
	// +optional
	SharedMemory *bool `json:"sharedMemory,omitempty"`
}

// ContainerDefaults are defaults for each container.
type ContainerDefaults struct {
	// When to pull the image.
	// +optional
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`
	// Requests and limits, added resource by resource under "requests" and "limits".
	// +optional
	Resources Resources `json:"resources,omitzero"`
	// Copies a container's limit to its missing request, and its request to its missing limit.
	// +optional
	RequestsEqualLimits *bool `json:"requestsEqualLimits,omitempty"`
	// Variables, added by name, ahead of the container's own.
	// +optional
	// +listType=map
	// +listMapKey=name
	Env []corev1.EnvVar `json:"env,omitempty"`
	// Mounts, each added unless the container already uses its path.
	// +optional
	// +listType=map
	// +listMapKey=mountPath
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
	// Adds POD_IP, HOST_IP, CPU_REQUEST, CPU_LIMIT, MEMORY_REQUEST and MEMORY_LIMIT from the downward API.
	// +optional
	DownwardEnv *bool `json:"downwardEnv,omitempty"`
}

// Resources are a container's default requests and limits.
type Resources struct {
	// Default requests. One is skipped where the container's limit is lower.
	// +optional
	Requests corev1.ResourceList `json:"requests,omitempty"`
	// Default limits. One is skipped where the container's request is higher.
	// +optional
	Limits corev1.ResourceList `json:"limits,omitempty"`
}
