package kinds

import (
	"cmp"
	"slices"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

var mpiJobV1Kind = kubeflowKind(kubeflow.MPIJobKind, kubeflow.MPIJobPlural, false, mpiV1Adapter{kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.MPIJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.MPIJob)
		return kubeflowJob{job.Spec.MPIReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField:    "mpiReplicaSpecs",
	roles:         []kubeflow.ReplicaType{kubeflow.MPIJobReplicaTypeLauncher, kubeflow.MPIJobReplicaTypeWorker},
	restartPolicy: kubeflow.MPIJobDefaultRestartPolicy,
}})

type mpiV1Adapter struct{ kubeflowAdapter }

func (a mpiV1Adapter) Translate(w *workload.Workload) {
	a.kubeflowAdapter.Translate(w)
	w.Network, w.HidesUnready = workload.NetworkNone, false
	w.Elastic = elasticHorovod(w, w.Object.(*kubeflow.MPIJob).Spec.SlotsPerWorker)
	if launcher := w.Role(mpiLauncher); launcher != nil {
		launcher.WaitsForPeers = true // In an init container that the controller adds.
		launcher.OwnServiceAccount = true
	}
	if worker := w.Role(mpiWorker); worker != nil {
		worker.NeverExits = true
	}
	if spec := &w.Object.(*kubeflow.MPIJob).Spec; spec.CleanPodPolicy != nil && spec.RunPolicy.CleanPodPolicy == nil {
		w.Fields.Cleanup = cleanupAt(specPath, spec.CleanPodPolicy) // The older place.
		w.Fields.Cleanup.StopsWork = true
	}
	specs := a.parts(w.Object).specs
	if worker := w.Role(mpiWorker); worker != nil && specs[kubeflow.ReplicaType(worker.Name)].Replicas == nil {
		worker.Pods, worker.Indexes = 0, 0
	}
	launcher := w.Role(mpiLauncher)
	w.Hostfile = mpiHostfile(w, w.Object.(*kubeflow.MPIJob).Spec.SlotsPerWorker, launcher != nil && hasGPUs(&launcher.Template.Spec), true)
}

// hasGPUs is how the controller tells that a launcher works too.
func hasGPUs(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool { return podspec.GPUs(&c) > 0 })
}

// kubexec is the script with which the launcher starts processes in the workers.
const kubexec = "kubexec.sh"

func (a mpiV1Adapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.kubeflowAdapter.Complete(w, at, pod)
	if pod.Labels[kubeflow.ReplicaTypeLabel] != mpiLauncher {
		delete(pod.Labels, kubeflow.JobRoleLabel)
		mountMPIConfig(pod, w.Name(), kubexec)
		return
	}
	delete(pod.Labels, kubeflow.ReplicaIndexLabel)
	pod.Spec.ServiceAccountName = cmp.Or(pod.Spec.ServiceAccountName, pod.Name)
	mountInFirstContainer(pod, "mpi-job-kubectl", "/opt/kube", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	mountMPIConfig(pod, w.Name(), kubexec, hostfile, "discover_hosts.sh")
	size := cpuAndMemory("100m", "512Mi")
	size[corev1.ResourceEphemeralStorage] = resource.MustParse("5Gi")
	delivery := operatorsContainer("kubectl-delivery", size, size)
	delivery.Env = variables("TARGET_DIR", "/opt/kube", "NAMESPACE", pod.Namespace)
	delivery.VolumeMounts = []corev1.VolumeMount{{Name: "mpi-job-kubectl", MountPath: "/opt/kube"}, {Name: "mpi-job-config", MountPath: mpiConfigPath}}
	pod.Spec.InitContainers = append(pod.Spec.InitContainers, delivery)
}

func (mpiV1Adapter) Configure(_ *workload.Workload, _ workload.Position, pod *corev1.Pod) {
	if len(pod.Spec.Containers) == 0 {
		return
	}
	first, agent := &pod.Spec.Containers[0], mpiConfigPath+"/"+kubexec
	if pod.Labels[kubeflow.ReplicaTypeLabel] != mpiLauncher {
		if len(first.Command) == 0 {
			first.Command, first.Args = []string{"sleep"}, []string{"365d"}
		}
		return
	}
	first.Env = append(first.Env, variables("OMPI_MCA_plm_rsh_agent", agent, "OMPI_MCA_orte_default_hostfile", hostfilePath)...)
	if !hasGPUs(&pod.Spec) {
		first.Env = append(first.Env, hiddenGPUs...)
	}
	for _, intel := range variables("I_MPI_HYDRA_BOOTSTRAP", "rsh", "I_MPI_HYDRA_BOOTSTRAP_EXEC", agent) {
		if !podspec.Sets(first, intel.Name) {
			first.Env = append(first.Env, intel)
		}
	}
}

func (mpiV1Adapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	member, found := locateMPIPod(pod, pod.Labels[kubeflow.ReplicaTypeLabel])
	member.Attempt = controllerUID(pod)
	return member, found
}

func (mpiV1Adapter) Hostname(m workload.Member, role string, replica, index int64) string {
	return mpiAdapter{}.Hostname(m, role, replica, index)
}
