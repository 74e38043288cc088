package trainer

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	// Hostfile is where the launcher finds the workers.
	Hostfile = hostfileFolder + "/hostfile"
	// OpenMPI is the only implementation that the controller has.
	OpenMPI = "OpenMPI"

	hostfileFolder = "/etc/mpi"
	hostfileVolume = "mpi-hostfile"
	hostfileSuffix = "-" + hostfileVolume
	sshVolume      = "mpi-ssh-auth"
	sshSuffix      = "-" + sshVolume
)

func (r *resolver) addMPI() {
	for _, name := range []string{Node, Launcher} {
		pod := PodOf(r.jobs.Named(name))
		upsertVolumes(pod, r.sshKeys())
		if node := Container(pod.Containers, Node); node != nil {
			upsertMounts(node, corev1.VolumeMount{Name: sshVolume, MountPath: ptr.Deref(r.policy.MPI.SSHAuthMountPath, "/root/.ssh")})
		}
	}
	pod := PodOf(r.jobs.Named(Launcher))
	upsertVolumes(pod, corev1.Volume{Name: hostfileVolume, VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
		LocalObjectReference: corev1.LocalObjectReference{Name: r.name + hostfileSuffix}, Items: []corev1.KeyToPath{file("hostfile", "hostfile", 0o444)},
	}}})
	if node := Container(pod.Containers, Node); node != nil {
		upsertMounts(node, corev1.VolumeMount{Name: hostfileVolume, MountPath: hostfileFolder})
		upsertEnv(node, mpiVariables(r.slots())...)
	}
}

// slots takes the runtime's default of one to mean one for each GPU.
func (r *resolver) slots() int64 {
	if own := r.trainer.NumProcPerNode; own != nil {
		return int64(*own)
	}
	if slots := ptr.Deref(r.policy.MPI.NumProcPerNode, 1); slots != 1 {
		return int64(slots)
	}
	return max(r.gpus(), 1)
}

func mpiVariables(slots int64) []corev1.EnvVar {
	return []corev1.EnvVar{
		{Name: "OMPI_MCA_orte_default_hostfile", Value: Hostfile},
		{Name: "OMPI_MCA_orte_keep_fqdn_hostnames", Value: "true"},
		value(SlotsVariable, slots),
		{Name: "OMPI_MCA_plm_rsh_args", Value: "-o ConnectionAttempts=10"},
	}
}

func (r *resolver) sshKeys() corev1.Volume {
	const public = "ssh-publickey"
	return corev1.Volume{Name: sshVolume, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: r.name + sshSuffix, DefaultMode: new(int32(0o400)),
		Items: []corev1.KeyToPath{file(corev1.SSHAuthPrivateKey, "id_rsa", 0o640), file(public, "id_rsa.pub", 0o644), file(public, "authorized_keys", 0o644)},
	}}}
}

func file(key, path string, mode int32) corev1.KeyToPath {
	return corev1.KeyToPath{Key: key, Path: path, Mode: &mode}
}
