package facts

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Objects holds what is known of the objects that pods refer to. Of one without an entry, nothing is.
type Objects map[podspec.Reference]Object

// Object is the little that matters of a ServiceAccount, claim, Secret or ConfigMap.
type Object struct {
	Missing bool
	// AccessModes are a claim's.
	AccessModes []corev1.PersistentVolumeAccessMode
	// Keys are those of a Secret or ConfigMap. They are nil if they are not known.
	Keys []string
}

// OfClaim trims a claim. The volume that it is bound to may allow more than it asked for.
func OfClaim(claim *corev1.PersistentVolumeClaim) Object {
	return Object{AccessModes: slices.Concat(claim.Spec.AccessModes, claim.Status.AccessModes)}
}

// OfSecret keeps no value.
func OfSecret(secret *corev1.Secret) Object {
	return Object{Keys: slices.AppendSeq([]string{}, maps.Keys(secret.Data))}
}

// OfConfigMap keeps no value.
func OfConfigMap(config *corev1.ConfigMap) Object {
	return Object{Keys: slices.AppendSeq(slices.AppendSeq([]string{}, maps.Keys(config.Data)), maps.Keys(config.BinaryData))}
}
