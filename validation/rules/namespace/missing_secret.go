package namespace

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
)

var missingSecretRule = validation.Rule{
	ID: "missing-secret", Severity: validation.Warning, Check: missing(podspec.Secret, "the pods do not start"),
	Summary: "A Secret that the pods need, or a key in it, does not exist. Only `check --cluster` looks.",
	Remedy:  "Create it, correct the name, or mark the reference `optional`.",
}

// syncsSecrets says whether a pod mounts a secrets store, whose driver may create Secrets as the pod starts.
func syncsSecrets(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.CSI != nil && strings.HasPrefix(v.CSI.Driver, "secrets-store") })
}
