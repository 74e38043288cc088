package kubelet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/kubernetes/pkg/fieldpath"

	"github.com/muster-dev/muster/internal/launcher/word"
)

func valueFrom(pod *corev1.Pod, container *corev1.Container, source *corev1.EnvVarSource) string {
	switch {
	case source.FieldRef != nil:
		return cmp.Or(podField(pod, source.FieldRef.FieldPath), word.Gap)
	case source.ResourceFieldRef != nil:
		return cmp.Or(resourceField(pod, container, source.ResourceFieldRef), word.Gap)
	}
	return word.Gap
}

func podField(pod *corev1.Pod, path string) string {
	switch path {
	case "metadata.name":
		return cmp.Or(pod.Name, pod.GenerateName+word.Gap)
	case "metadata.namespace":
		return pod.Namespace
	case "spec.nodeName":
		return pod.Spec.NodeName
	case "spec.serviceAccountName":
		return pod.Spec.ServiceAccountName
	}
	switch path, key, _ := fieldpath.SplitMaybeSubscriptedPath(path); path {
	case "metadata.labels":
		return pod.Labels[key]
	case "metadata.annotations":
		return pod.Annotations[key]
	}
	return ""
}

// resourceField returns "" for what the container leaves unset, which a LimitRange or the node decides.
func resourceField(pod *corev1.Pod, container *corev1.Container, selector *corev1.ResourceFieldSelector) string {
	if name := selector.ContainerName; name != "" && name != container.Name {
		i := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == name })
		if i < 0 {
			return ""
		}
		container = &pod.Spec.Containers[i]
	}
	list, name, _ := strings.Cut(selector.Resource, ".")
	amount := container.Resources.Limits[corev1.ResourceName(name)]
	if request, ok := container.Resources.Requests[corev1.ResourceName(name)]; ok && list == "requests" {
		amount = request
	}
	divisor := selector.Divisor
	if divisor.IsZero() {
		divisor = *resource.NewQuantity(1, resource.DecimalSI)
	}
	if amount.AsApproximateFloat64() > 1e15 || divisor.AsApproximateFloat64() > 1e15 {
		return ""
	}
	total, unit := amount.MilliValue(), divisor.MilliValue()
	if total <= 0 || unit <= 0 {
		return ""
	}
	return strconv.FormatInt((total+unit-1)/unit, 10)
}

func hostname(pod *corev1.Pod) string {
	spec := &pod.Spec
	name := cmp.Or(spec.Hostname, podField(pod, "metadata.name"))
	qualified := spec.SetHostnameAsFQDN != nil && *spec.SetHostnameAsFQDN
	if spec.HostNetwork || qualified || spec.HostnameOverride != nil || len(name) > 63 {
		return word.Gap
	}
	return name
}

// platformPrefixes start the variables that device plugins and cloud providers' webhooks add after admission.
var platformPrefixes = []string{
	"KUBERNETES_SERVICE_", "KUBERNETES_PORT",
	"NVIDIA_", "CUDA_VISIBLE_DEVICES", "HABANA_", "NEURON_RT_", "TPU_", "MEGASCALE_", "PCIDEVICE_",
	"AWS_ROLE_ARN", "AWS_WEB_IDENTITY_", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_CONTAINER_",
	"AZURE_CLIENT_ID", "AZURE_TENANT_ID", "AZURE_FEDERATED_", "AZURE_AUTHORITY_",
}

func fromPlatform(name string) bool {
	return slices.ContainsFunc(platformPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// fromService knows the variables that the kubelet makes for each Service. It leaves out NAME_PORT, which holds a
// URL: who writes MASTER_PORT means a number.
func fromService(name string) bool {
	return strings.HasSuffix(name, "_SERVICE_HOST") || strings.Contains(name, "_SERVICE_PORT") ||
		strings.Contains(name, "_PORT_") && (strings.Contains(name, "_TCP") || strings.Contains(name, "_UDP"))
}
