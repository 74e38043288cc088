package trainer

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// DecodeRuntime reads a whole object of either kind.
func DecodeRuntime(data []byte) (*Runtime, error) {
	var object struct {
		Spec Runtime `json:"spec"`
	}
	return &object.Spec, jsondoc.Decode(data, &object)
}

// Policy returns the runtime's mlPolicy, or an empty one.
func (r *Runtime) Policy() MLPolicy {
	return ptr.Deref(r.MLPolicy, MLPolicy{})
}

// OwnGang says whether the controller makes a PodGroup of the TrainJob's name, which counts the pods of all jobs.
func (r *Runtime) OwnGang() bool {
	return r.PodGroupPolicy.Coscheduling != nil || r.PodGroupPolicy.Volcano != nil
}

// Jobs is the replicated jobs of a runtime, or of the JobSet made from it.
type Jobs []jobset.ReplicatedJob

// Jobs returns the runtime's own.
func (r *Runtime) Jobs() Jobs {
	return r.Template.Spec.ReplicatedJobs
}

// Named returns the job with a name, or nil.
func (jobs Jobs) Named(name string) *jobset.ReplicatedJob {
	return find(jobs, func(job jobset.ReplicatedJob) bool { return job.Name == name })
}

// Step returns the first job that is marked as a step, or nil.
func (jobs Jobs) Step(step string) *jobset.ReplicatedJob {
	return find(jobs, func(job jobset.ReplicatedJob) bool { return job.Template.Labels[StepLabel] == step })
}

// PodOf returns a job's pod spec, or an empty one where there is no job.
func PodOf(job *jobset.ReplicatedJob) *corev1.PodSpec {
	if job == nil {
		return &corev1.PodSpec{}
	}
	return &job.Template.Spec.Template.Spec
}

// Container returns the container with a name, or nil.
func Container(containers []corev1.Container, name string) *corev1.Container {
	return find(containers, func(c corev1.Container) bool { return c.Name == name })
}

// Step is one of a TrainJob's initializers.
type Step struct {
	*Initializer
	// Field is its key under spec.initializer. Name is its label's value, its job's name and its container's.
	Field, Name string
}

// Steps returns the initializers that the TrainJob asks for.
func (s *Spec) Steps() []Step {
	asked := ptr.Deref(s.Initializer, Initializers{})
	steps := []Step{{asked.Dataset, "dataset", "dataset-initializer"}, {asked.Model, "model", "model-initializer"}}
	return slices.DeleteFunc(steps, func(step Step) bool { return step.Initializer == nil })
}

// LeastRuntime stands in for a runtime that is not known. It has a place for all that the TrainJob sets, and
// whatever would make that valid.
func LeastRuntime(spec *Spec) *Runtime {
	r := &Runtime{MLPolicy: &MLPolicy{}}
	jobs := &r.Template.Spec.ReplicatedJobs
	addJob := func(name, step, container string) {
		job := jobset.ReplicatedJob{Name: name}
		job.Template.Labels = map[string]string{StepLabel: step}
		ensure(&PodOf(&job).Containers, container)
		*jobs = append(*jobs, job)
	}
	for _, step := range spec.Steps() {
		addJob(step.Name, step.Name, step.Name)
	}
	addJob(Node, TrainerStep, Node)
	trainer := r.Jobs().Named(Node)
	for _, step := range spec.Steps() { // So that no limit counts them beside the nodes.
		trainer.DependsOn = append(trainer.DependsOn, jobset.DependsOn{Name: step.Name, Status: jobset.DependencyComplete})
	}
	if resources := ptr.Deref(spec.Trainer, Trainer{}).ResourcesPerNode; resources != nil {
		PodOf(trainer).Containers[0].Resources.Limits = resources.Requests.DeepCopy()
	}
	for _, patch := range spec.RuntimePatches {
		for _, job := range patch.Runtime.Template.Spec.ReplicatedJobs {
			makeRoom(PodOf(r.Jobs().Named(job.Name)), job.Pod(), spec)
		}
	}
	return r
}

// makeRoom gives a pod the containers that a patch names, and the volumes that it mounts and no patch brings.
func makeRoom(pod *corev1.PodSpec, patch *PodPatch, spec *Spec) {
	for _, c := range patch.InitContainers {
		ensure(&pod.InitContainers, c.Name)
	}
	for _, c := range patch.Containers {
		ensure(&pod.Containers, c.Name)
	}
	for _, c := range slices.Concat(patch.InitContainers, patch.Containers) {
		for _, mount := range c.VolumeMounts {
			if !spec.brings(mount.Name) {
				upsertVolumes(pod, corev1.Volume{Name: mount.Name})
			}
		}
	}
}

func (s *Spec) brings(volume string) bool {
	return slices.ContainsFunc(s.RuntimePatches, func(patch RuntimePatch) bool {
		return slices.ContainsFunc(patch.Runtime.Template.Spec.ReplicatedJobs, func(job JobPatch) bool {
			return slices.ContainsFunc(job.Pod().Volumes, func(v corev1.Volume) bool { return v.Name == volume })
		})
	})
}

func ensure(containers *[]corev1.Container, name string) {
	if Container(*containers, name) == nil {
		*containers = append(*containers, corev1.Container{Name: name, Image: "set-by-the-runtime"})
	}
}

func find[T any](items []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return &items[i]
	}
	return nil
}

// upsert replaces the first item that is the same, or else appends.
func upsert[T any](items *[]T, same func(a, b T) bool, more ...T) {
	for _, item := range more {
		if found := find(*items, func(other T) bool { return same(other, item) }); found != nil {
			*found = item
		} else {
			*items = append(*items, item)
		}
	}
}

func upsertEnv(c *corev1.Container, env ...corev1.EnvVar) {
	upsert(&c.Env, func(a, b corev1.EnvVar) bool { return a.Name == b.Name }, env...)
}

// upsertPorts takes two ports without a name for the same.
func upsertPorts(c *corev1.Container, ports ...corev1.ContainerPort) {
	upsert(&c.Ports, func(a, b corev1.ContainerPort) bool { return a.ContainerPort == b.ContainerPort || a.Name == b.Name }, ports...)
}

func upsertMounts(c *corev1.Container, mounts ...corev1.VolumeMount) {
	upsert(&c.VolumeMounts, func(a, b corev1.VolumeMount) bool { return a.MountPath == b.MountPath }, mounts...)
}

func upsertVolumes(pod *corev1.PodSpec, volumes ...corev1.Volume) {
	upsert(&pod.Volumes, func(a, b corev1.Volume) bool { return a.Name == b.Name }, volumes...)
}

// Provides returns the objects that the controller makes for the pods of a TrainJob with a name.
func Provides(name string) []podspec.Reference {
	return []podspec.Reference{
		{Kind: podspec.Secret, Name: name + sshSuffix},
		{Kind: podspec.ConfigMap, Name: name + hostfileSuffix},
		{Kind: podspec.Secret, Name: name + curveSuffix},
		{Kind: podspec.ConfigMap, Name: name + FluxScriptsSuffix},
	}
}
