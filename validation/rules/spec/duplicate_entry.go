package spec

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

var duplicateEntryRule = validation.Rule{
	ID: "duplicate-entry", Severity: validation.Error, Check: checkDuplicateEntry,
	Summary: "A list has one key twice. Custom resources refuse this even for variables and ports, where a pod does not.",
	Remedy:  "Remove or rename one of the entries.",
}

func checkDuplicateEntry(s *validation.Subject) (errs field.ErrorList) {
	for _, list := range s.Demands().Distinct {
		for _, i := range repeats(list, func(text *constraint.Text) string { return text.Value }) {
			errs = append(errs, repeatedEntry(list[i].Path, list[i].Value))
		}
	}
	if s.Demands().KeyedLists {
		for _, role := range s.Roles {
			errs = append(errs, repeatsInTemplate(role)...)
			if role.Idle() {
				errs = append(errs, repeatsInIdleTemplate(role)...)
			}
		}
	}
	return errs
}

// repeatsInTemplate covers the lists in which a pod itself allows repeats.
func repeatsInTemplate(role *workload.Role) (errs field.ErrorList) {
	report := func(list *workload.Path, i int, key string) {
		errs = append(errs, repeatedEntry(list.Field().Index(i), key))
	}
	portKey := func(port *corev1.ContainerPort) string {
		return strconv.Itoa(int(port.ContainerPort)) + "/" + string(cmp.Or(port.Protocol, corev1.ProtocolTCP))
	}
	for path, container := range role.Containers() {
		for _, i := range repeats(container.Env, func(env *corev1.EnvVar) string { return env.Name }) {
			report(path.Child("env"), i, container.Env[i].Name)
		}
		for _, i := range repeats(container.Ports, portKey) {
			report(path.Child("ports"), i, portKey(&container.Ports[i]))
		}
	}
	spec := &role.Template.Spec
	for _, i := range repeats(spec.ImagePullSecrets, func(secret *corev1.LocalObjectReference) string { return secret.Name }) {
		report(role.TemplatePath.Child("spec", "imagePullSecrets"), i, spec.ImagePullSecrets[i].Name)
	}
	for _, i := range repeats(spec.HostAliases, func(alias *corev1.HostAlias) string { return alias.IP }) {
		report(role.TemplatePath.Child("spec", "hostAliases"), i, spec.HostAliases[i].IP)
	}
	return errs
}

// repeatsInIdleTemplate covers the lists in which a pod refuses repeats too, since no pod is made to show them.
func repeatsInIdleTemplate(role *workload.Role) (errs field.ErrorList) {
	spec, path := &role.Template.Spec, role.TemplatePath.Field().Child("spec")
	containerName := func(container *corev1.Container) string { return container.Name }
	for _, i := range repeats(spec.InitContainers, containerName) {
		errs = append(errs, repeatedEntry(path.Child("initContainers").Index(i).Child("name"), spec.InitContainers[i].Name))
	}
	for _, i := range repeats(spec.Containers, containerName) {
		errs = append(errs, repeatedEntry(path.Child("containers").Index(i).Child("name"), spec.Containers[i].Name))
	}
	for _, i := range repeats(spec.Volumes, func(volume *corev1.Volume) string { return volume.Name }) {
		errs = append(errs, repeatedEntry(path.Child("volumes").Index(i).Child("name"), spec.Volumes[i].Name))
	}
	for at, container := range role.Containers() {
		for _, i := range repeats(container.VolumeMounts, func(mount *corev1.VolumeMount) string { return mount.MountPath }) {
			errs = append(errs, repeatedEntry(at.Field().Child("volumeMounts").Index(i).Child("mountPath"), container.VolumeMounts[i].MountPath))
		}
	}
	return errs
}

// repeats returns the indexes of the entries whose key an earlier one has.
func repeats[T any](list []T, keyOf func(*T) string) (indexes []int) {
	if len(list) < 2 {
		return nil
	}
	seen := make(sets.Set[string], len(list))
	for i := range list {
		key := keyOf(&list[i])
		if seen.Has(key) {
			indexes = append(indexes, i)
		}
		seen.Insert(key)
	}
	return indexes
}

func repeatedEntry(path *field.Path, key string) *field.Error {
	err := field.Duplicate(path, key)
	err.Detail = "this kind allows it only once in the list; change or remove one"
	return err
}
