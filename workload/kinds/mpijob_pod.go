package kinds

import (
	mpi "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
)

const (
	mpiConfigPath = "/etc/mpi"
	hostfile      = "hostfile"
	hostfilePath  = mpiConfigPath + "/" + hostfile
	rootsKeys     = "/root/.ssh"
	sshOptions    = "-o ConnectionAttempts=10"
)

// hiddenGPUs keeps a launcher from the GPUs of its node.
var hiddenGPUs = variables("NVIDIA_VISIBLE_DEVICES", "", "NVIDIA_DRIVER_CAPABILITIES", "")

func mountSSHKeys(pod *corev1.Pod, name, mountPath string) {
	keys := &corev1.SecretVolumeSource{SecretName: name + "-ssh", Items: []corev1.KeyToPath{
		{Key: corev1.SSHAuthPrivateKey, Path: "id_rsa"}, {Key: "ssh-publickey", Path: "id_rsa.pub"}, {Key: "ssh-publickey", Path: "authorized_keys"},
	}}
	if mountPath == rootsKeys {
		keys.DefaultMode = new(int32(0o600))
	}
	mountInFirstContainer(pod, "ssh-auth", mountPath, corev1.VolumeSource{Secret: keys})
}

func mountMPIConfig(pod *corev1.Pod, name string, files ...string) {
	config := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name + "-config"}}
	for _, file := range files {
		mode := int32(0o555)
		if file == hostfile {
			mode = 0o444
		}
		config.Items = append(config.Items, corev1.KeyToPath{Key: file, Path: file, Mode: &mode})
	}
	mountInFirstContainer(pod, "mpi-job-config", mpiConfigPath, corev1.VolumeSource{ConfigMap: config})
}

func (mpiAdapter) Configure(w *workload.Workload, _ workload.Position, pod *corev1.Pod) {
	if len(pod.Spec.Containers) == 0 {
		return
	}
	spec, first, role := &w.Object.(*mpi.MPIJob).Spec, &pod.Spec.Containers[0], pod.Labels[mpi.JobRoleLabel]
	first.Env = append(first.Env, variables("K_MPI_JOB_ROLE", role)...)
	if role == mpiWorker {
		if len(first.Command)+len(first.Args) == 0 {
			first.Command = []string{"/usr/sbin/sshd", "-De"}
		}
		return
	}
	slots := itoa(int64(ptr.Deref(spec.SlotsPerWorker, 1)))
	switch spec.MPIImplementation {
	case mpi.MPIImplementationOpenMPI, "":
		first.Env = append(first.Env, variables("OMPI_MCA_orte_keep_fqdn_hostnames", "true", "OMPI_MCA_orte_default_hostfile", hostfilePath,
			"OMPI_MCA_plm_rsh_args", sshOptions, "OMPI_MCA_orte_set_default_slots", slots)...)
	case mpi.MPIImplementationIntel:
		first.Env = append(first.Env, variables("I_MPI_HYDRA_HOST_FILE", hostfilePath, "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", sshOptions, "I_MPI_PERHOST", slots)...)
	case mpi.MPIImplementationMPICH:
		first.Env = append(first.Env, variables("HYDRA_HOST_FILE", hostfilePath, "HYDRA_LAUNCH_EXTRA_ARGS", sshOptions)...)
	}
	if !ptr.Deref(spec.RunLauncherAsWorker, false) {
		first.Env = append(first.Env, hiddenGPUs...)
	}
}
