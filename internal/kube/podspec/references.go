package podspec

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// The kinds of object that a pod refers to in its namespace.
const (
	ServiceAccount = "ServiceAccount"
	Claim          = "PersistentVolumeClaim"
	Secret         = "Secret"
	ConfigMap      = "ConfigMap"
)

// Reference names an object in a pod's namespace.
type Reference struct {
	Kind, Name string
}

// Need is an object without which a pod does not start.
type Need struct {
	Reference
	// Keys are the entries that a Secret or ConfigMap must have.
	Keys []string
	// Path is where the pod names it.
	Path *field.Path
}

// everywhere is what Kubernetes puts into every namespace.
var everywhere = []Reference{{ServiceAccount, "default"}, {ConfigMap, "kube-root-ca.crt"}}

type needList []Need

func (l *needList) add(kind, name string, optional *bool, path *field.Path, keys ...string) {
	if reference := (Reference{kind, name}); name != "" && !ptr.Deref(optional, false) && !slices.Contains(everywhere, reference) {
		*l = append(*l, Need{Reference: reference, Keys: keys, Path: path})
	}
}

// Needs returns all that a pod needs, with paths below that of its spec. A pull secret is not among it: without
// one, the kubelet still tries.
func Needs(spec *corev1.PodSpec, path *field.Path) []Need {
	var needs needList
	needs.add(ServiceAccount, cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount), nil, path.Child("serviceAccountName"))
	for i := range spec.Volumes {
		// The scheduler asks for a claim even if nothing mounts it.
		if source := spec.Volumes[i].PersistentVolumeClaim; source != nil {
			needs.add(Claim, source.ClaimName, nil, path.Child("volumes").Index(i).Child("persistentVolumeClaim", "claimName"))
		}
	}
	for i := range spec.InitContainers {
		needs.addVariables(&spec.InitContainers[i], path.Child("initContainers").Index(i))
	}
	for i := range spec.Containers {
		needs.addVariables(&spec.Containers[i], path.Child("containers").Index(i))
	}
	return append(needs, MountedNeeds(spec, path)...)
}

func (l *needList) addVariables(container *corev1.Container, path *field.Path) {
	for i, from := range container.EnvFrom {
		if source := from.SecretRef; source != nil {
			l.add(Secret, source.Name, source.Optional, path.Child("envFrom").Index(i).Child("secretRef"))
		}
		if source := from.ConfigMapRef; source != nil {
			l.add(ConfigMap, source.Name, source.Optional, path.Child("envFrom").Index(i).Child("configMapRef"))
		}
	}
	for i, variable := range container.Env {
		from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
		if source := from.SecretKeyRef; source != nil {
			l.add(Secret, source.Name, source.Optional, path.Child("env").Index(i).Child("valueFrom", "secretKeyRef"), source.Key)
		}
		if source := from.ConfigMapKeyRef; source != nil {
			l.add(ConfigMap, source.Name, source.Optional, path.Child("env").Index(i).Child("valueFrom", "configMapKeyRef"), source.Key)
		}
	}
}

// MountedNeeds returns the Secrets and ConfigMaps that the kubelet must mount before any container starts. It
// skips a volume that no container mounts.
func MountedNeeds(spec *corev1.PodSpec, path *field.Path) []Need {
	var needs needList
	for i := range spec.Volumes {
		volume := &spec.Volumes[i]
		if volume.Secret == nil && volume.ConfigMap == nil && volume.Projected == nil || !Mounts(spec, volume.Name) {
			continue
		}
		at := path.Child("volumes").Index(i)
		if source := volume.Secret; source != nil {
			needs.add(Secret, source.SecretName, source.Optional, at.Child("secret"), keysOf(source.Items)...)
		}
		if source := volume.ConfigMap; source != nil {
			needs.add(ConfigMap, source.Name, source.Optional, at.Child("configMap"), keysOf(source.Items)...)
		}
		for j, projection := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			needs.addProjection(projection, at.Child("projected", "sources").Index(j))
		}
	}
	return needs
}

func (l *needList) addProjection(projection corev1.VolumeProjection, path *field.Path) {
	if source := projection.Secret; source != nil {
		l.add(Secret, source.Name, source.Optional, path.Child("secret"), keysOf(source.Items)...)
	}
	if source := projection.ConfigMap; source != nil {
		l.add(ConfigMap, source.Name, source.Optional, path.Child("configMap"), keysOf(source.Items)...)
	}
}

func keysOf(items []corev1.KeyToPath) (keys []string) {
	for _, item := range items {
		keys = append(keys, item.Key)
	}
	return keys
}
