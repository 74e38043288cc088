package workload

import corev1 "k8s.io/api/core/v1"

// ClaimTemplate is one from which the controller makes PersistentVolumeClaims.
type ClaimTemplate struct {
	// SharedAs names the one claim that all pods share. It is empty where each pod gets its own.
	SharedAs string
	Spec     *corev1.PersistentVolumeClaimSpec
	Path     *Path
	// Inline says that Path is the place of Spec itself, and not of a whole claim.
	Inline bool
}

// SpecPath returns the place of Spec.
func (t ClaimTemplate) SpecPath() *Path {
	if t.Inline {
		return t.Path
	}
	return t.Path.Child("spec")
}

// Claim is the name of a PersistentVolumeClaim, and the place where the user wrote it.
type Claim struct {
	Name string
	Path *Path
}
