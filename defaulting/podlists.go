package defaulting

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/policy"
)

const sharedMemoryVolume = "muster-shm"

var downwardEnv = []corev1.EnvVar{
	podspec.FromField("POD_IP", "status.podIP"),
	podspec.FromField("HOST_IP", "status.hostIP"),
	fromResource("CPU_REQUEST", "requests.cpu"),
	fromResource("CPU_LIMIT", "limits.cpu"),
	fromResource("MEMORY_REQUEST", "requests.memory"),
	fromResource("MEMORY_LIMIT", "limits.memory"),
}

func fromResource(name, resource string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{ResourceFieldRef: &corev1.ResourceFieldSelector{Resource: resource}}}
}

// addDefaults adds a policy's entries to the pod's lists. An entry of the same name is the user's, and stays.
func (e *podEditor) addDefaults(defaults *plan.Pod) {
	spec := &e.pod.Spec
	e.addTolerations(defaults.Tolerations)
	for _, secret := range defaults.ImagePullSecrets {
		if !slices.Contains(spec.ImagePullSecrets, secret) {
			push(e, e.spec.child("imagePullSecrets"), &spec.ImagePullSecrets, secret, policy.Setting("pod.imagePullSecrets", secret.Name))
		}
	}
	for _, volume := range defaults.Volumes {
		if !hasVolume(spec, volume.Name) {
			push(e, e.spec.child("volumes"), &spec.Volumes, volume, policy.Setting("pod.volumes", volume.Name))
		}
	}
	e.addInitContainers(defaults)
	if len(defaults.VolumeMounts)+len(defaults.Env) > 0 || defaults.DownwardEnv {
		for _, c := range e.ownContainers(defaults) {
			e.addContainerDefaults(c, defaults)
		}
	}
	if defaults.SharedMemory {
		e.addSharedMemory(defaults)
	}
}

func (e *podEditor) addInitContainers(defaults *plan.Pod) {
	spec := &e.pod.Spec
	position := initPosition(spec.InitContainers, defaults)
	for i := range defaults.InitContainers {
		added := &defaults.InitContainers[i]
		sameName := func(c corev1.Container) bool { return c.Name == added.Name }
		if j := slices.IndexFunc(spec.Containers, sameName); slices.ContainsFunc(spec.InitContainers, sameName) || j >= 0 && injected(&spec.Containers[j], defaults) {
			continue
		}
		insert(e, e.spec.child("initContainers"), &spec.InitContainers, position, *added.DeepCopy(), policy.Setting("pod.initContainers", added.Name))
		position++
	}
}

func (e *podEditor) addContainerDefaults(c container, defaults *plan.Pod) {
	for _, mount := range defaults.VolumeMounts {
		e.addMount(c, mount, policy.Setting("container.volumeMounts", mount.MountPath))
	}
	e.addEnv(c, defaults.Env, "container.env[]")
	if defaults.DownwardEnv {
		e.addEnv(c, downwardEnv, "container.downwardEnv")
	}
}

func (e *podEditor) addEnv(c container, variables []corev1.EnvVar, setting string) {
	e.prependEnv(c, slices.DeleteFunc(slices.Clone(variables), func(v corev1.EnvVar) bool { return e.mayHide(c, v.Name) }), setting)
}

func (e *podEditor) addMount(c container, mount corev1.VolumeMount, setting string) {
	if !usesPath(c.Container, mount.MountPath) {
		push(e, c.at.child("volumeMounts"), &c.VolumeMounts, mount, setting)
	}
}

// addSharedMemory replaces the runtime's 64 MiB /dev/shm. What a container keeps there counts toward
// its memory limit, so the volume needs no size of its own.
func (e *podEditor) addSharedMemory(defaults *plan.Pod) {
	const setting = "pod.sharedMemory"
	spec := &e.pod.Spec
	hasOwn := slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool {
		return usesPath(&c, podspec.SharedMemoryPath) && !injected(&c, defaults)
	})
	windows := spec.OS != nil && spec.OS.Name == corev1.Windows
	if hasOwn || spec.HostIPC || windows || hasVolume(spec, sharedMemoryVolume) || !podspec.UsesAccelerators(spec) {
		return
	}
	memory := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}}
	push(e, e.spec.child("volumes"), &spec.Volumes, corev1.Volume{Name: sharedMemoryVolume, VolumeSource: memory}, setting)
	for _, c := range e.ownContainers(defaults) {
		e.addMount(c, corev1.VolumeMount{Name: sharedMemoryVolume, MountPath: podspec.SharedMemoryPath}, setting)
	}
}

func hasVolume(spec *corev1.PodSpec, name string) bool {
	return slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == name })
}

func usesPath(c *corev1.Container, mountPath string) bool {
	mountPath = path.Clean(mountPath)
	return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return path.Clean(m.MountPath) == mountPath }) ||
		slices.ContainsFunc(c.VolumeDevices, func(d corev1.VolumeDevice) bool { return path.Clean(d.DevicePath) == mountPath })
}
