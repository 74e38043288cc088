package policy

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// merger fills in, from one policy, what the policies before it left unset.
type merger struct {
	policy string
	// sources is nil where nobody asks which policy set what.
	sources map[string]string
}

// Setting names one entry of a policy's map or list, such as pod.labels[team].
func Setting(field, key string) string {
	return field + "[" + key + "]"
}

// TolerationKey is equal for two tolerations of the same taint.
func TolerationKey(t corev1.Toleration) string {
	if t.Effect == "" {
		return t.Key
	}
	return t.Key + ":" + string(t.Effect)
}

func (m merger) merge(into, from *v1alpha1.Defaults) {
	value(m, "gang.backend", &into.Gang.Backend, from.Gang.Backend)
	value(m, "gang.schedulerName", &into.Gang.SchedulerName, from.Gang.SchedulerName)
	value(m, "gang.timeoutSeconds", &into.Gang.TimeoutSeconds, from.Gang.TimeoutSeconds)
	value(m, "gang.minResources", &into.Gang.MinResources, from.Gang.MinResources)
	value(m, "gang.disruptionBudget", &into.Gang.DisruptionBudget, from.Gang.DisruptionBudget)
	value(m, "queue.provider", &into.Queue.Provider, from.Queue.Provider)
	value(m, "queue.name", &into.Queue.Name, from.Queue.Name)
	value(m, "job.backoffLimit", &into.Job.BackoffLimit, from.Job.BackoffLimit)
	value(m, "job.ttlSecondsAfterFinished", &into.Job.TTLSecondsAfterFinished, from.Job.TTLSecondsAfterFinished)
	value(m, "job.activeDeadlineSeconds", &into.Job.ActiveDeadlineSeconds, from.Job.ActiveDeadlineSeconds)
	value(m, "job.cleanPodPolicy", &into.Job.CleanPodPolicy, from.Job.CleanPodPolicy)
	m.mergePod(&into.Pod, &from.Pod)
	m.mergeContainer(&into.Container, &from.Container)
}

func (m merger) mergePod(into, from *v1alpha1.PodDefaults) {
	entries(m, "pod.labels", &into.Labels, from.Labels)
	entries(m, "pod.annotations", &into.Annotations, from.Annotations)
	entries(m, "pod.nodeSelector", &into.NodeSelector, from.NodeSelector)
	value(m, "pod.restartPolicy", &into.RestartPolicy, from.RestartPolicy)
	value(m, "pod.priorityClassName", &into.PriorityClassName, from.PriorityClassName)
	value(m, "pod.serviceAccountName", &into.ServiceAccountName, from.ServiceAccountName)
	value(m, "pod.enableServiceLinks", &into.EnableServiceLinks, from.EnableServiceLinks)
	value(m, "pod.sharedMemory", &into.SharedMemory, from.SharedMemory)
	elements(m, "pod.tolerations", &into.Tolerations, from.Tolerations, TolerationKey)
	elements(m, "pod.imagePullSecrets", &into.ImagePullSecrets, from.ImagePullSecrets, func(s corev1.LocalObjectReference) string { return s.Name })
	elements(m, "pod.volumes", &into.Volumes, from.Volumes, func(v corev1.Volume) string { return v.Name })
	elements(m, "pod.initContainers", &into.InitContainers, from.InitContainers, func(c corev1.Container) string { return c.Name })
	if from.Affinity != nil {
		into.Affinity = cmp.Or(into.Affinity, &corev1.Affinity{})
		value(m, "pod.affinity.nodeAffinity", &into.Affinity.NodeAffinity, from.Affinity.NodeAffinity)
		value(m, "pod.affinity.podAffinity", &into.Affinity.PodAffinity, from.Affinity.PodAffinity)
		value(m, "pod.affinity.podAntiAffinity", &into.Affinity.PodAntiAffinity, from.Affinity.PodAntiAffinity)
	}
}

func (m merger) mergeContainer(into, from *v1alpha1.ContainerDefaults) {
	value(m, "container.imagePullPolicy", &into.ImagePullPolicy, from.ImagePullPolicy)
	value(m, "container.requestsEqualLimits", &into.RequestsEqualLimits, from.RequestsEqualLimits)
	value(m, "container.downwardEnv", &into.DownwardEnv, from.DownwardEnv)
	entries(m, "container.resources.requests", &into.Resources.Requests, from.Resources.Requests)
	entries(m, "container.resources.limits", &into.Resources.Limits, from.Resources.Limits)
	elements(m, "container.env", &into.Env, from.Env, func(e corev1.EnvVar) string { return e.Name })
	elements(m, "container.volumeMounts", &into.VolumeMounts, from.VolumeMounts, func(v corev1.VolumeMount) string { return v.MountPath })
}

func value[T comparable](m merger, field string, into *T, from T) {
	var unset T
	if *into != unset || from == unset {
		return
	}
	*into = from
	if m.sources != nil {
		m.sources[field] = m.policy
	}
}

func entries[M ~map[K]V, K ~string, V any](m merger, field string, into *M, from M) {
	for key, v := range from {
		if _, taken := (*into)[key]; taken {
			continue
		}
		if *into == nil {
			*into = M{}
		}
		(*into)[key] = v
		m.note(field, string(key))
	}
}

func elements[T any](m merger, field string, into *[]T, from []T, key func(T) string) {
	earlier := *into
	for _, element := range from {
		if !slices.ContainsFunc(earlier, func(e T) bool { return key(e) == key(element) }) {
			*into = append(*into, element)
			m.note(field, key(element))
		}
	}
}

func (m merger) note(field, key string) {
	if m.sources != nil {
		m.sources[Setting(field, key)] = m.policy
	}
}
