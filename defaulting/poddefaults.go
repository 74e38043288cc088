package defaulting

import (
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

// planPodDefaults returns the policy's list defaults for a role, and the containers that they are for.
func (p *planner) planPodDefaults(role *workload.Role) plan.Pod {
	defaults := p.validPodDefaults(role)
	if p.firstFormat() || len(defaults.InitContainers)+len(defaults.VolumeMounts)+len(defaults.Env) == 0 && !defaults.DownwardEnv && !defaults.SharedMemory {
		return defaults
	}
	for path, c := range usersContainers(role) {
		defaults.Containers = append(defaults.Containers, c.Name)
		p.noteImportedEnv(path, c, &defaults)
	}
	return defaults
}

// noteImportedEnv warns of default variables that pod admission will leave out of one container.
func (p *planner) noteImportedEnv(path *workload.Path, c *corev1.Container, defaults *plan.Pod) {
	imported := func(v corev1.EnvVar) bool { return container{Container: c}.mayImport(v.Name) }
	const reason = "it could hide a value from envFrom, which Muster cannot read"
	for _, v := range defaults.Env {
		if imported(v) {
			p.skip(path.Child("envFrom"), policy.Setting("container.env", v.Name), reason)
		}
	}
	if defaults.DownwardEnv && slices.ContainsFunc(downwardEnv, imported) {
		p.skip(path.Child("envFrom"), "container.downwardEnv", reason)
	}
}

// validPodDefaults returns the policy's list defaults, less those that would make a role's pods invalid.
func (p *planner) validPodDefaults(role *workload.Role) plan.Pod {
	pod, container := &p.defaults.Pod, &p.defaults.Container
	simple := plan.Pod{
		Tolerations:      plannedTolerations(&role.Template.Spec, pod.Tolerations),
		ImagePullSecrets: pod.ImagePullSecrets,
		SharedMemory:     ptr.Deref(pod.SharedMemory, false),
		DownwardEnv:      ptr.Deref(container.DownwardEnv, false),
	}
	all := simple
	all.Volumes, all.InitContainers, all.Env, all.VolumeMounts = pod.Volumes, pod.InitContainers, container.Env, container.VolumeMounts
	fromFile := func(e corev1.EnvVar) bool { return e.ValueFrom != nil && e.ValueFrom.FileKeyRef != nil }
	if len(all.Volumes)+len(all.InitContainers)+len(all.VolumeMounts) == 0 && !slices.ContainsFunc(all.Env, fromFile) {
		return all // None of these can clash with a pod.
	}
	p.noteTakenMounts(role)
	t := trial{planner: p, role: role, pod: p.w.Pod(role.First()), accepted: simple}
	if len(t.problems(all)) == 0 || len(t.problems(simple)) > 0 {
		return all // A pod that is invalid by itself is for validation to report.
	}
	tryEach(&t, "pod.volumes", &t.accepted.Volumes, all.Volumes, func(v corev1.Volume) string { return v.Name })
	tryEach(&t, "pod.initContainers", &t.accepted.InitContainers, all.InitContainers, func(c corev1.Container) string { return c.Name })
	tryEach(&t, "container.volumeMounts", &t.accepted.VolumeMounts, all.VolumeMounts, func(m corev1.VolumeMount) string { return m.MountPath })
	tryEach(&t, "container.env", &t.accepted.Env, all.Env, func(e corev1.EnvVar) string { return e.Name })
	return t.accepted
}

// noteTakenMounts warns of default mounts that pod admission will leave out of one container.
func (p *planner) noteTakenMounts(role *workload.Role) {
	for path, container := range usersContainers(role) {
		for _, mount := range p.defaults.Container.VolumeMounts {
			if usesPath(container, mount.MountPath) && !slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return reflect.DeepEqual(m, mount) }) {
				p.skip(path.Child("volumeMounts"), policy.Setting("container.volumeMounts", mount.MountPath), "the container uses that path")
			}
		}
	}
}

// trial holds defaults to the API server's validation, one at a time.
type trial struct {
	*planner
	role     *workload.Role
	pod      *corev1.Pod
	accepted plan.Pod
}

func (t *trial) problems(defaults plan.Pod) field.ErrorList {
	editor := podEditor{pod: t.pod.DeepCopy()}
	editor.addDefaults(&defaults)
	return apiserver.ValidatePod(editor.pod, nil)
}

func tryEach[T any](t *trial, setting string, accepted *[]T, candidates []T, name func(T) string) {
	for _, candidate := range candidates {
		*accepted = append(*accepted, candidate)
		if errs := t.problems(t.accepted); len(errs) > 0 {
			*accepted = (*accepted)[:len(*accepted)-1]
			t.skip(t.role.TemplatePath.Child("spec"), policy.Setting(setting, name(candidate)), fmt.Sprintf("the pod would be invalid (%s)", errs[0].ErrorBody()))
		}
	}
}
