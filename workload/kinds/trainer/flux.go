package trainer

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	// FluxInstaller is the init container that the controller adds.
	FluxInstaller = "flux-installer"
	// FluxScriptsSuffix ends the name of a ConfigMap, and of its volume.
	FluxScriptsSuffix = "-flux-entrypoint"

	curveSuffix = "-flux-curve"
	fluxScripts = "/etc/flux-config"
)

// addFlux hands the command line, as one word, to a script that starts Flux's broker.
func (r *resolver) addFlux(trainer *corev1.Container) {
	upsertEnv(trainer, r.trainer.Env...)
	image := "ghcr.io/converged-computing/flux-view-ubuntu:tag-jammy"
	if own := find(trainer.Env, func(v corev1.EnvVar) bool { return v.Name == "FLUX_VIEW_IMAGE" && v.ValueFrom == nil }); own != nil {
		image = own.Value
	}
	command := r.trainer.Command
	if len(command) == 0 {
		command = trainer.Command
	}
	line := strings.TrimSpace(strings.Join(slices.Concat(command, r.trainer.Args), " "))
	r.trainer.Command, r.trainer.Args = []string{"/bin/bash", fluxScripts + "/entrypoint.sh", line}, nil

	pod := PodOf(r.jobs.Named(Node))
	install := corev1.VolumeMount{Name: "flux-install", MountPath: "/mnt/flux"}
	spack := corev1.VolumeMount{Name: "spack-install", MountPath: "/opt/software"}
	scripts := corev1.VolumeMount{Name: r.name + FluxScriptsSuffix, MountPath: fluxScripts, ReadOnly: true}
	curve := corev1.VolumeMount{Name: "flux-curve", MountPath: "/curve", ReadOnly: true}
	memory := corev1.VolumeMount{Name: "shared-memory", MountPath: "/dev/shm", ReadOnly: true}
	upsertVolumes(pod,
		emptyDir(spack.Name, corev1.StorageMediumDefault),
		emptyDir(install.Name, corev1.StorageMediumDefault),
		corev1.Volume{Name: scripts.Name, VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: scripts.Name}, DefaultMode: new(int32(0o755)),
		}}},
		emptyDir(memory.Name, corev1.StorageMediumMemory),
		corev1.Volume{Name: curve.Name, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: r.name + curveSuffix, DefaultMode: new(int32(0o400))}}},
	)
	pod.InitContainers = append(pod.InitContainers, corev1.Container{
		Name: FluxInstaller, Image: image, Command: []string{"/bin/bash", fluxScripts + "/init.sh"}, VolumeMounts: []corev1.VolumeMount{install, scripts},
	})
	if node := Container(pod.Containers, Node); node != nil {
		upsertMounts(node, install, spack, scripts, curve, memory)
	}
}

func emptyDir(name string, medium corev1.StorageMedium) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: medium}}}
}
