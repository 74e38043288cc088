package trainer

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// StorageVariable holds an initializer's storageUri.
const StorageVariable = "STORAGE_URI"

// resolver takes the controller's steps, in its order. That order shows in the lists of a pod.
type resolver struct {
	name   string
	spec   *Spec
	policy MLPolicy
	// trainer is the TrainJob's, or an empty one. Two frameworks replace its command.
	trainer Trainer
	jobs    Jobs
}

// Resolve returns the JobSet that the controller makes for a TrainJob with a name. What the controller would
// fail on is left out.
func Resolve(name string, spec *Spec, runtime *Runtime) *jobset.JobSet {
	set := &jobset.JobSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: jobset.GroupVersion.String(), Kind: "JobSet"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: runtime.Template.Metadata.Labels, Annotations: runtime.Template.Metadata.Annotations},
		Spec:       *runtime.Template.Spec.DeepCopy(),
	}
	for _, patch := range spec.RuntimePatches {
		applyPatch(set, patch.Runtime.Template)
	}
	set.Spec.Suspend = new(ptr.Deref(spec.Suspend, false))
	r := resolver{name: name, spec: spec, policy: runtime.Policy(), trainer: ptr.Deref(spec.Trainer, Trainer{}), jobs: set.Spec.ReplicatedJobs}
	for i := range r.jobs {
		r.size(&r.jobs[i], runtime.MLPolicy != nil)
	}
	r.countNodes()
	r.addFramework()
	for i := range r.jobs {
		// The controller writes each list of ports over itself, which makes twins of those that it takes for the same.
		for c := range podspec.Containers(PodOf(&r.jobs[i])) {
			upsertPorts(c, c.Ports...)
		}
		r.override(&r.jobs[i])
		joinGang(&r.jobs[i].Template.Spec.Template, name, runtime)
	}
	return set
}

// applyPatch goes job by job, since the jobs keep the runtime's order.
func applyPatch(set *jobset.JobSet, patch Patch[JobSetPatch]) {
	set.Labels, set.Annotations = labels.Merge(set.Labels, patch.Metadata.Labels), labels.Merge(set.Annotations, patch.Metadata.Annotations)
	for _, edit := range patch.Spec.ReplicatedJobs {
		job := Jobs(set.Spec.ReplicatedJobs).Named(edit.Name)
		if job == nil {
			continue
		}
		pod := edit.Pod()
		pod.InitContainers, pod.Containers = among(pod.InitContainers, PodOf(job).InitContainers), among(pod.Containers, PodOf(job).Containers)
		var patched jobset.ReplicatedJob
		if merged, err := strategicpatch.StrategicMergePatch(jsondoc.Marshal(job), jsondoc.Marshal(edit), patched); err == nil && jsondoc.Decode(merged, &patched) == nil {
			*job = patched
		}
	}
}

func among(patches []ContainerPatch, containers []corev1.Container) []ContainerPatch {
	return slices.DeleteFunc(slices.Clone(patches), func(patch ContainerPatch) bool { return Container(containers, patch.Name) == nil })
}

// works says whether a job has MPI's workers, and those count as nodes beside the launcher.
func (r *resolver) works(job *jobset.ReplicatedJob) bool {
	return job.Name == Node && r.policy.MPI != nil && r.policy.MPI.RunLauncherAsNode
}

func trains(job *jobset.ReplicatedJob) bool {
	return job.Template.Labels[StepLabel] == TrainerStep
}

// size gives a job the runtime's count, and the TrainJob's resources. Claims do not survive that.
func (r *resolver) size(job *jobset.ReplicatedJob, hasPolicy bool) {
	count := job.Template.Spec.Parallelism
	if trains(job) && hasPolicy {
		count = r.policy.NumNodes
	}
	setCount(job, max(ptr.Deref(count, 1), 1))
	own, node := r.trainer.ResourcesPerNode, Container(PodOf(job).Containers, Node)
	if own != nil && node != nil && (trains(job) && hasPolicy || r.works(job)) {
		node.Resources = corev1.ResourceRequirements{Limits: overlay(node.Resources.Limits, own.Limits), Requests: overlay(node.Resources.Requests, own.Requests)}
	}
}

func overlay(base, over corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	for _, list := range []corev1.ResourceList{base, over} {
		for name, quantity := range list {
			merged[name] = quantity.DeepCopy()
		}
	}
	return merged
}

func setCount(job *jobset.ReplicatedJob, count int32) {
	job.Template.Spec.Parallelism, job.Template.Spec.Completions = &count, &count
}

// Nodes returns the job that numNodes sizes, or nil. With MPI that is not the one that spec.trainer goes to.
func (jobs Jobs) Nodes(mpi bool) *jobset.ReplicatedJob {
	if mpi {
		return jobs.Named(Node)
	}
	return jobs.Step(TrainerStep)
}

func (r *resolver) countNodes() {
	switch job, nodes := r.jobs.Nodes(r.policy.MPI != nil), r.trainer.NumNodes; {
	case job == nil || nodes == nil:
	case r.works(job):
		setCount(job, max(*nodes, 2)-1)
	default:
		setCount(job, *nodes)
	}
}

// nodes returns how many pods train.
func (r *resolver) nodes() int32 {
	if job := r.jobs.Step(TrainerStep); job != nil {
		return *job.Template.Spec.Parallelism
	}
	return 1
}

// resources returns those by which the controller counts processes: the TrainJob's alone, if it has any.
func (r *resolver) resources() corev1.ResourceRequirements {
	if own := r.trainer.ResourcesPerNode; own != nil {
		return *own
	}
	for i := range r.jobs {
		if node := Container(PodOf(&r.jobs[i]).Containers, Node); node != nil && (r.jobs[i].Name == Node || trains(&r.jobs[i])) {
			return node.Resources
		}
	}
	return corev1.ResourceRequirements{}
}

// gpus goes by any resource with those letters in its name. Of several, the controller takes one at random.
func (r *resolver) gpus() (gpus int64) {
	resources := r.resources()
	for _, list := range []corev1.ResourceList{resources.Requests, resources.Limits} {
		for name, quantity := range list {
			if strings.Contains(strings.ToLower(string(name)), "gpu") && (gpus == 0 || quantity.Value() < gpus) {
				gpus = quantity.Value()
			}
		}
		if gpus != 0 {
			break
		}
	}
	return gpus
}

// override writes spec.initializer and spec.trainer into a job.
func (r *resolver) override(job *jobset.ReplicatedJob) {
	step, containers := job.Template.Labels[StepLabel], PodOf(job).Containers
	if step == TrainerStep || step == "dataset-initializer" || step == "model-initializer" {
		job.Replicas = 1
	}
	for _, asked := range r.spec.Steps() {
		if c := Container(containers, asked.Name); c != nil && step == asked.Name {
			initialize(c, asked.Initializer)
		}
	}
	node := Container(containers, Node)
	if node == nil || !trains(job) && !r.works(job) {
		return
	}
	upsertEnv(node, r.trainer.Env...)
	if !trains(job) {
		return
	}
	node.Image = ptr.Deref(r.trainer.Image, node.Image)
	if len(r.trainer.Command) > 0 {
		node.Command = r.trainer.Command
	}
	if len(r.trainer.Args) > 0 {
		node.Args = r.trainer.Args
	}
}

func initialize(c *corev1.Container, from *Initializer) {
	if from.StorageURI != nil {
		upsertEnv(c, corev1.EnvVar{Name: StorageVariable, Value: *from.StorageURI})
	}
	upsertEnv(c, from.Env...)
	if from.SecretRef != nil {
		c.EnvFrom = append(c.EnvFrom, corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: *from.SecretRef}})
	}
}

func joinGang(template *corev1.PodTemplateSpec, name string, runtime *Runtime) {
	if runtime.PodGroupPolicy.Coscheduling != nil {
		template.Labels = labels.Merge(template.Labels, labels.Set{"scheduling.x-k8s.io/pod-group": name})
	}
	if runtime.PodGroupPolicy.Volcano != nil {
		template.Annotations = labels.Merge(template.Annotations, labels.Set{"scheduling.k8s.io/group-name": name})
	}
}
