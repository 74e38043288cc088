package trainer

import (
	"cmp"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

// The variables that hold a TrainJob's counts.
const (
	NodesVariable     = "PET_NNODES"
	ProcessesVariable = "PET_NPROC_PER_NODE"
	SlotsVariable     = "OMPI_MCA_orte_set_default_slots"
)

const rendezvousPort = 29500

// Reserved returns the variables that Trainer's webhook refuses in spec.trainer.env.
func (p MLPolicy) Reserved() []string {
	var env []corev1.EnvVar
	switch r := (&resolver{}); {
	case p.Torch != nil:
		env = slices.Concat(r.torchVariables(), r.masterVariables())
	case p.MPI != nil:
		env = mpiVariables(0)
	case p.XGBoost != nil:
		env = r.xgboostVariables()
	}
	names := make([]string, len(env))
	for i := range env {
		names[i] = env[i].Name
	}
	return names
}

func (r *resolver) addFramework() {
	// Without spec.trainer, the container gets none of a framework's variables.
	node := &corev1.Container{}
	if r.spec.Trainer != nil {
		node = cmp.Or(Container(PodOf(r.jobs.Step(TrainerStep)).Containers, Node), node)
	}
	switch policy := r.policy; {
	case policy.Torch != nil:
		r.addTorch(node)
	case policy.MPI != nil:
		r.addMPI()
	case policy.Flux != nil:
		r.addFlux(node)
	case policy.JAX != nil:
		listen(node, value("JAX_NUM_PROCESSES", int64(r.nodes())), index("JAX_PROCESS_ID"), corev1.EnvVar{Name: "JAX_COORDINATOR_ADDRESS", Value: r.endpoint()})
	case policy.XGBoost != nil:
		listen(node, r.xgboostVariables()...)
	}
}

func (r *resolver) addTorch(node *corev1.Container) {
	upsertEnv(node, r.trainer.Env...)
	listen(node, r.torchVariables()...)
	if r.trainer.Tunes() {
		r.trainer.Command = r.tuneCommand(node.Command)
	} else {
		upsertEnv(node, r.masterVariables()...)
	}
	for _, target := range r.policy.Torch.EnvInjection.Targets {
		pod := PodOf(r.jobs.Named(target.JobName))
		for _, name := range target.ContainerNames {
			if c := cmp.Or(Container(pod.Containers, name), Container(pod.InitContainers, name)); c != nil {
				upsertEnv(c, slices.Concat(r.torchVariables(), r.masterVariables())...)
			}
		}
	}
}

// torchProcesses reports false where torchrun is left to count the GPUs.
func (r *resolver) torchProcesses() (count int64, stated bool) {
	if own := r.trainer.NumProcPerNode; own != nil {
		return int64(*own), true
	}
	resources := r.resources()
	return max(cmp.Or(resources.Requests.Cpu().Value(), resources.Limits.Cpu().Value()), 1), r.gpus() == 0
}

func (r *resolver) torchVariables() []corev1.EnvVar {
	processes := corev1.EnvVar{Name: ProcessesVariable, Value: "auto"}
	if count, stated := r.torchProcesses(); stated {
		processes = value(ProcessesVariable, count)
	}
	return []corev1.EnvVar{value(NodesVariable, int64(r.nodes())), processes, index("PET_NODE_RANK")}
}

func (r *resolver) masterVariables() []corev1.EnvVar {
	return []corev1.EnvVar{{Name: "PET_MASTER_ADDR", Value: r.master()}, value("PET_MASTER_PORT", rendezvousPort)}
}

func (r *resolver) xgboostVariables() []corev1.EnvVar {
	return []corev1.EnvVar{
		{Name: "DMLC_TRACKER_URI", Value: r.master()},
		value("DMLC_TRACKER_PORT", rendezvousPort),
		index("DMLC_TASK_ID"),
		value("DMLC_NUM_WORKER", int64(r.nodes())*max(r.gpus(), 1)),
	}
}

// master takes the job to be called node, and the subdomain to be the default, whatever the runtime says.
func (r *resolver) master() string {
	return r.name + "-" + Node + "-0-0." + r.name
}

func (r *resolver) endpoint() string {
	return r.master() + ":" + strconv.Itoa(rendezvousPort)
}

// listen adds variables and the rendezvous port.
func listen(c *corev1.Container, env ...corev1.EnvVar) {
	upsertEnv(c, env...)
	upsertPorts(c, corev1.ContainerPort{ContainerPort: rendezvousPort})
}

func value(name string, n int64) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: strconv.FormatInt(n, 10)}
}

func index(name string) corev1.EnvVar {
	return podspec.FromField(name, "metadata.annotations['"+batchv1.JobCompletionIndexAnnotation+"']")
}
