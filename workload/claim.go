package workload

import corev1 "k8s.io/api/core/v1"

// ClaimTemplate is one from which the controller makes PersistentVolumeClaims.
type ClaimTemplate struct {
	// SharedAs names the one claim that all pods share. It is empty where each pod gets its own.
	SharedAs string
	Spec     *corev1.PersistentVolumeClaimSpec
	Path     *Path
}
