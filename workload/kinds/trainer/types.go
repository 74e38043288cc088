// Package trainer holds Kubeflow Trainer's kinds, and works out the JobSet that its controller makes of them.
//
// The types are our own, as of Trainer 2.3: its API package brings a whole OpenAPI schema and newer libraries.
package trainer

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// GroupVersion is that of all three kinds.
var GroupVersion = schema.GroupVersion{Group: "trainer.kubeflow.org", Version: "v1alpha1"}

// The names by which the controller knows a runtime's jobs and containers.
const (
	// StepLabel marks the job that a part of the TrainJob goes to.
	StepLabel = "trainer.kubeflow.org/trainjob-ancestor-step"
	// TrainerStep is its value for spec.trainer.
	TrainerStep = "trainer"
	// Node is the container that trains, and the job of MPI's and Flux's workers.
	Node = "node"
	// Launcher is the job that runs mpirun.
	Launcher = "launcher"
)

// TrainJob is one run of a runtime.
type TrainJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              Spec   `json:"spec,omitzero"`
	Status            Status `json:"status,omitzero"`
}

// DeepCopyObject goes through JSON, since nothing copies one in earnest.
func (j *TrainJob) DeepCopyObject() runtime.Object {
	copied := &TrainJob{}
	_ = jsondoc.Decode(jsondoc.Marshal(j), copied) // It is what this very type encodes to.
	return copied
}

// Spec names a runtime, and what to change in it.
type Spec struct {
	RuntimeRef            RuntimeRef     `json:"runtimeRef,omitzero"`
	Initializer           *Initializers  `json:"initializer,omitempty"`
	Trainer               *Trainer       `json:"trainer,omitempty"`
	RuntimePatches        []RuntimePatch `json:"runtimePatches,omitempty"`
	Suspend               *bool          `json:"suspend,omitempty"`
	ActiveDeadlineSeconds *int64         `json:"activeDeadlineSeconds,omitempty"`
	ManagedBy             *string        `json:"managedBy,omitempty"`
}

// RuntimeRef is to a ClusterTrainingRuntime, unless it says otherwise.
type RuntimeRef struct {
	Name     string  `json:"name,omitempty"`
	APIGroup *string `json:"apiGroup,omitempty"`
	Kind     *string `json:"kind,omitempty"`
}

// Initializers fetch what the training needs.
type Initializers struct {
	Dataset *Initializer `json:"dataset,omitempty"`
	Model   *Initializer `json:"model,omitempty"`
}

// Initializer becomes the variables of one of the runtime's containers.
type Initializer struct {
	StorageURI *string                      `json:"storageUri,omitempty"`
	Env        []corev1.EnvVar              `json:"env,omitempty"`
	SecretRef  *corev1.LocalObjectReference `json:"secretRef,omitempty"`
}

// Trainer overrides the container that trains.
type Trainer struct {
	Image            *string                      `json:"image,omitempty"`
	Command          []string                     `json:"command,omitempty"`
	Args             []string                     `json:"args,omitempty"`
	Env              []corev1.EnvVar              `json:"env,omitempty"`
	NumNodes         *int32                       `json:"numNodes,omitempty"`
	ResourcesPerNode *corev1.ResourceRequirements `json:"resourcesPerNode,omitempty"`
	NumProcPerNode   *int32                       `json:"numProcPerNode,omitempty"`
}

// RuntimePatch is one manager's strategic merge patch of the runtime.
type RuntimePatch struct {
	Manager string       `json:"manager,omitempty"`
	Time    *metav1.Time `json:"time,omitempty"`
	Runtime struct {
		Template Patch[JobSetPatch] `json:"template,omitzero"`
	} `json:"trainingRuntimeSpec,omitzero"`
}

// Patch is for a template.
type Patch[Spec any] struct {
	Metadata metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec     Spec              `json:"spec,omitzero"`
}

// JobSetPatch holds what a patch may set in a JobSet's spec.
type JobSetPatch struct {
	ReplicatedJobs []JobPatch `json:"replicatedJobs,omitempty"`
}

// JobPatch is for the replicated job of its name.
type JobPatch struct {
	Name     string `json:"name,omitempty"`
	Template Patch[struct {
		Template Patch[PodPatch] `json:"template,omitzero"`
	}] `json:"template,omitzero"`
}

// Pod returns the part that is for the job's pod spec.
func (p *JobPatch) Pod() *PodPatch {
	return &p.Template.Spec.Template.Spec
}

// PodPatch holds what a patch may set in a pod's spec.
type PodPatch struct {
	ServiceAccountName            *string                       `json:"serviceAccountName,omitempty"`
	Volumes                       []corev1.Volume               `json:"volumes,omitempty"`
	InitContainers                []ContainerPatch              `json:"initContainers,omitempty"`
	Containers                    []ContainerPatch              `json:"containers,omitempty"`
	ImagePullSecrets              []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	SecurityContext               *corev1.PodSecurityContext    `json:"securityContext,omitempty"`
	NodeSelector                  map[string]string             `json:"nodeSelector,omitempty"`
	Affinity                      *corev1.Affinity              `json:"affinity,omitempty"`
	Tolerations                   []corev1.Toleration           `json:"tolerations,omitempty"`
	SchedulingGates               []corev1.PodSchedulingGate    `json:"schedulingGates,omitempty"`
	TerminationGracePeriodSeconds *int64                        `json:"terminationGracePeriodSeconds,omitempty"`
}

// ContainerPatch is for the container of its name.
type ContainerPatch struct {
	Name            string                  `json:"name,omitempty"`
	Env             []corev1.EnvVar         `json:"env,omitempty"`
	VolumeMounts    []corev1.VolumeMount    `json:"volumeMounts,omitempty"`
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`
}

// Status follows that of the JobSet.
type Status struct {
	Conditions    []metav1.Condition `json:"conditions,omitempty"`
	JobsStatus    []jobStatus        `json:"jobsStatus,omitempty"`
	TrainerStatus *progress          `json:"trainerStatus,omitempty"`
}

type progress struct {
	ProgressPercentage        *int32 `json:"progressPercentage,omitempty"`
	EstimatedRemainingSeconds *int32 `json:"estimatedRemainingSeconds,omitempty"`
	Metrics                   []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"metrics,omitempty"`
	LastUpdatedTime metav1.Time `json:"lastUpdatedTime,omitzero"`
}

type jobStatus struct {
	Name      string `json:"name"`
	Ready     int32  `json:"ready"`
	Succeeded int32  `json:"succeeded"`
	Failed    int32  `json:"failed"`
	Active    int32  `json:"active"`
	Suspended int32  `json:"suspended"`
}

// Runtime is the spec of a TrainingRuntime or a ClusterTrainingRuntime.
type Runtime struct {
	MLPolicy       *MLPolicy `json:"mlPolicy"`
	PodGroupPolicy struct {
		Coscheduling *struct{} `json:"coscheduling"`
		Volcano      *struct{} `json:"volcano"`
	} `json:"podGroupPolicy"`
	Template struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     jobset.JobSetSpec `json:"spec"`
	} `json:"template"`
}

// MLPolicy names at most one framework.
type MLPolicy struct {
	NumNodes *int32       `json:"numNodes"`
	Torch    *TorchPolicy `json:"torch"`
	MPI      *MPIPolicy   `json:"mpi"`
	Flux     *struct {
		NumProcPerNode *int32 `json:"numProcPerNode"`
	} `json:"flux"`
	JAX     *struct{} `json:"jax"`
	XGBoost *struct{} `json:"xgboost"`
}

// TorchPolicy can name more containers that get torchrun's variables.
type TorchPolicy struct {
	EnvInjection struct {
		Targets []struct {
			JobName        string   `json:"jobName"`
			ContainerNames []string `json:"containerNames"`
		} `json:"targets"`
	} `json:"envInjection"`
}

// MPIPolicy shapes the hostfile.
type MPIPolicy struct {
	NumProcPerNode    *int32  `json:"numProcPerNode"`
	MPIImplementation *string `json:"mpiImplementation"`
	SSHAuthMountPath  *string `json:"sshAuthMountPath"`
	RunLauncherAsNode bool    `json:"runLauncherAsNode"`
}
