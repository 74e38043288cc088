package kinds

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/workload/constraint"
	"github.com/muster-dev/muster/workload/kinds/trainer"
)

// initializerVolume is what an initializer must mount.
const initializerVolume = "initializer"

// largeTuneModel is the only one that torchtune's configurations spread over several nodes.
const largeTuneModel = "llama3_3/70B"

var tuneModels = []string{"llama3_2/1B", "llama3_2/3B", largeTuneModel, "qwen2_5/1.5B"}

// runtimeConstraints states what a TrainJob and its runtime demand of each other.
type runtimeConstraints struct {
	trainJobConstraints
	runtime *trainer.Runtime
}

func (c runtimeConstraints) state() {
	c.targets()
	c.initializers()
	c.effects()
	policy := c.runtime.Policy()
	for i, variable := range c.trainer.Env {
		if slices.Contains(policy.Reserved(), variable.Name) {
			c.forbid(trainerPath.Field().Child("env").Index(i).Child("name"), fmt.Sprintf("with the %s, the controller sets %s itself; remove it", runtimeName(c.w), variable.Name))
		}
	}
	switch {
	case policy.Torch != nil:
		c.torch(policy.Torch)
	case policy.MPI != nil:
		c.mpi(policy.MPI)
	case policy.Flux != nil:
		c.flux()
	}
}

func (c runtimeConstraints) blame(path *field.Path, format string, args ...any) {
	c.forbid(path, "the "+runtimeName(c.w)+" "+fmt.Sprintf(format, args...))
}

// targets states that a patch can add neither a job nor a container: it has no way to give them an image.
func (c runtimeConstraints) targets() {
	jobs := c.runtime.Jobs()
	names := make([]string, len(jobs))
	for i := range jobs {
		names[i] = jobs[i].Name
	}
	c.eachJobPatch(func(path *field.Path, patch *trainer.JobPatch) {
		c.refer(path.Child("name"), patch.Name, "a job of the "+runtimeName(c.w), names)
		job := jobs.Named(patch.Name)
		if job == nil {
			return
		}
		each := func(list string, patches []trainer.ContainerPatch, containers []corev1.Container) {
			for i := range patches {
				c.refer(podOfJob(path).Child(list).Index(i).Child("name"), patches[i].Name, "among that job's "+list+" in the "+runtimeName(c.w), containerNames(containers))
			}
		}
		each("initContainers", patch.Pod().InitContainers, trainer.PodOf(job).InitContainers)
		each("containers", patch.Pod().Containers, trainer.PodOf(job).Containers)
	})
}

// initializers looks at the JobSet, since a patch may bring the mount.
func (c runtimeConstraints) initializers() {
	if c.w.Made == nil {
		return
	}
	jobs := trainer.Jobs(c.w.Made.Object.(*jobset.JobSet).Spec.ReplicatedJobs)
	for _, step := range c.spec.Steps() {
		path, job := specField.Child("initializer", step.Field), jobs.Named(step.Name)
		switch container := trainer.Container(trainer.PodOf(job).Containers, step.Name); {
		case job == nil:
			c.blame(path, "has no job %q; use a runtime that has, or remove this", step.Name)
		case container == nil:
			c.blame(path, "has no container %q in the job of that name; add it there", step.Name)
		case !slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == initializerVolume }):
			c.blame(path, "mounts no volume %q in its container %q, which Trainer demands; add one there, or in runtimePatches", initializerVolume, step.Name)
		case job.Template.Labels[trainer.StepLabel] != step.Name:
			c.lacks("whose job "+step.Name+" has the label "+trainer.StepLabel, path)
		}
	}
}

// lacks states that the runtime silently ignores a field, for want of something.
func (c runtimeConstraints) lacks(what string, ignored *field.Path) {
	c.References = append(c.References, constraint.Reference{
		Text: constraint.Text{Path: runtimeRefPath.Field().Child("name"), Value: c.spec.RuntimeRef.Name}, What: "a runtime " + what, Otherwise: ignored.String() + " is ignored",
	})
}

func (c runtimeConstraints) effects() {
	resources, path := c.trainer.ResourcesPerNode, trainerPath.Field()
	switch {
	case c.spec.Trainer == nil:
	case trainer.Container(trainer.PodOf(c.runtime.Jobs().Step(trainer.TrainerStep)).Containers, trainer.Node) == nil:
		c.lacks("with a container node in a job that is labelled as the trainer step", path)
	case resources != nil && c.runtime.MLPolicy == nil:
		c.lacks("with an mlPolicy", path.Child("resourcesPerNode"))
	case resources != nil && len(resources.Claims) > 0:
		c.Bounds = append(c.Bounds, constraint.Bound{Path: path.Child("resourcesPerNode", "claims"), Value: int64(len(resources.Claims)), Otherwise: "the controller drops that many claims"})
	}
	if processes := c.trainer.NumProcPerNode; processes != nil {
		bound := constraint.Bound{Path: path.Child("numProcPerNode"), Value: int64(*processes), Min: 1, Max: constraint.Unbounded}
		if c.runtime.Policy().Flux == nil {
			bound.Otherwise = "a launcher starts no process"
		}
		c.Bounds = append(c.Bounds, bound)
	}
}

func (c runtimeConstraints) torch(policy *trainer.TorchPolicy) {
	for _, target := range policy.EnvInjection.Targets {
		pod := trainer.PodOf(c.runtime.Jobs().Named(target.JobName))
		for _, name := range target.ContainerNames {
			if trainer.Container(slices.Concat(pod.InitContainers, pod.Containers), name) == nil {
				c.blame(runtimeRefPath.Field(), "has no container %q in a job %q, which its envInjection names; mend it", name, target.JobName)
			}
		}
	}
	// A newer Trainer may know more models, and its own webhook has the word on them.
	if c.trainer.Tunes() && !c.Accepted {
		c.torchtune()
	}
}

func (c runtimeConstraints) torchtune() {
	model, method, path := trainer.TuneModel(c.spec.RuntimeRef.Name), c.trainer.TuneMethod(), trainerPath.Field()
	switch nodes := ptr.Deref(c.trainer.NumNodes, 1); {
	case !slices.Contains(tuneModels, model):
		c.forbid(path.Child("command"), "Trainer completes this from the runtime's name, which must be such as torchtune-llama3.2-1b; add a recipe, or use such a runtime")
	case nodes > 1 && (model != largeTuneModel || method != "full"):
		c.count(path.Child("numNodes"), int64(nodes), 1, 1, "only a full fine-tuning of "+largeTuneModel+" runs on several nodes")
	}
	for i, arg := range c.trainer.Args {
		if trainer.SetByRuntime(arg) {
			c.forbid(path.Child("args").Index(i), "only the runtime may set this; remove it")
		}
	}
}

func (c runtimeConstraints) mpi(policy *trainer.MPIPolicy) {
	launcher, nodes := c.runtime.Jobs().Named(trainer.Launcher), c.runtime.Jobs().Named(trainer.Node)
	if implementation := ptr.Deref(policy.MPIImplementation, trainer.OpenMPI); implementation != trainer.OpenMPI && trainer.Container(trainer.PodOf(launcher).Containers, trainer.Node) != nil {
		c.blame(runtimeRefPath.Field(), "has the mpiImplementation %q, and the controller knows only %s; use that", implementation, trainer.OpenMPI)
	}
	if policy.RunLauncherAsNode && ptr.Deref(c.trainer.NumNodes, 1) > 1 && (launcher == nil || nodes == nil) {
		c.blame(trainerPath.Field().Child("numNodes"), "needs the jobs %q and %q for more than one node; set this to 1", trainer.Launcher, trainer.Node)
	}
}

func (c runtimeConstraints) flux() {
	c.derive("volume name", c.w.Name()+trainer.FluxScriptsSuffix, nil)
	if c.trainer.NumNodes == nil {
		c.need(trainerPath.Field().Child("numNodes"), "with Flux, the controller crashes on a TrainJob without this; set it")
	}
	if trainer.Container(trainer.PodOf(c.runtime.Jobs().Named(trainer.Node)).InitContainers, trainer.FluxInstaller) != nil {
		c.blame(runtimeRefPath.Field(), "has an init container %q, a name that the controller takes; rename it", trainer.FluxInstaller)
	}
}
