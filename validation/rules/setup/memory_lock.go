package setup

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var memoryLockRule = validation.Rule{
	ID: "memory-lock", Severity: validation.Warning, Symptoms: validation.Crashes, Check: validation.EachTemplate(checkMemoryLock),
	Summary: "A container gets an RDMA device, and not the right to lock the memory that it must register.",
	Remedy:  "Add the capability `IPC_LOCK`. Ignore the warning where the nodes lift the memlock limit.",
}

// rdmaDevice matches the names that administrators give them. Amazon's EFA and GKE's networks are left out, since
// their nodes lift the limit.
var rdmaDevice = regexp.MustCompile(`(?i)rdma|infiniband|mlnx|mellanox|(^|[/_.-])(roce|hca|ib)([\d_.-]|v2|$)|^nvidia\.com/hostdev$`)

func checkMemoryLock(_ *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	for i := range role.Template.Spec.Containers {
		container := &role.Template.Spec.Containers[i]
		if device := rdmaDeviceOf(container); device != "" && !mayLockMemory(container) && !setsLimits(role.Template) && !selectsUnlimitedNodes(&role.Template.Spec) {
			errs = append(errs, validation.Remark(role.TemplatePath.Field().Child("spec", "containers").Index(i).Child("securityContext"),
				"%s needs locked memory, and fails unless the node lifts that limit; add the capability IPC_LOCK", device))
		}
	}
	return errs
}

func rdmaDeviceOf(container *corev1.Container) (device corev1.ResourceName) {
	for name := range container.Resources.Limits {
		if podspec.IsExtended(name) && !strings.HasSuffix(string(name), "/gpu") && !strings.HasPrefix(string(name), "networking.gke.io") &&
			podspec.Amount(container, name) > 0 && rdmaDevice.MatchString(string(name)) {
			device = max(device, name)
		}
	}
	return device
}

// mayLockMemory counts SYS_RESOURCE, with which a script or an entry point lifts the limit itself.
func mayLockMemory(container *corev1.Container) bool {
	context := ptr.Deref(container.SecurityContext, corev1.SecurityContext{})
	return ptr.Deref(context.Privileged, false) || slices.ContainsFunc(ptr.Deref(context.Capabilities, corev1.Capabilities{}).Add, func(c corev1.Capability) bool {
		return slices.Contains([]string{"IPC_LOCK", "SYS_RESOURCE", "ALL"}, strings.TrimPrefix(strings.ToUpper(string(c)), "CAP_"))
	})
}

// setsLimits says whether the pod asks containerd's plugin for limits of its own.
func setsLimits(template *corev1.PodTemplateSpec) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(template.Annotations)), func(key string) bool { return strings.HasPrefix(key, "ulimits.nri.containerd.io/") })
}

// unlimitedNodes matches the node labels of CoreWeave, whose own RDMA jobs run without the capability.
var unlimitedNodes = regexp.MustCompile(`(^|\.)coreweave\.(cloud|com)/|^gpu\.nvidia\.com/(class|model)$`)

// selectsUnlimitedNodes finds the platforms that the device's name does not give away.
func selectsUnlimitedNodes(spec *corev1.PodSpec) bool {
	labels := slices.Collect(maps.Keys(spec.NodeSelector))
	affinity := ptr.Deref(ptr.Deref(spec.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
	for _, term := range ptr.Deref(affinity.RequiredDuringSchedulingIgnoredDuringExecution, corev1.NodeSelector{}).NodeSelectorTerms {
		for _, requirement := range term.MatchExpressions {
			labels = append(labels, requirement.Key)
		}
	}
	return slices.ContainsFunc(labels, unlimitedNodes.MatchString)
}
