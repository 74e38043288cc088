package apiserver

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Release is a minor version of Kubernetes, such as 33 for 1.33, with its default feature gates.
type Release uint

const (
	// Oldest is the first release that Muster supports.
	Oldest Release = 30
	// Compiled is the release whose code this package runs.
	Compiled Release = 36
	// offByDefault stands for the release that will turn on a gate which is still off in Compiled.
	offByDefault Release = math.MaxUint32

	podResourcesSince Release = 34
)

// JudgesTemplateOf says whether the release validates the whole pod template in the object that owns a
// pod. Nothing that happens at the pod's own admission can then make up for a fault in the template.
func (r Release) JudgesTemplateOf(owner *metav1.OwnerReference) bool {
	return owner != nil && (owner.APIVersion == "batch/v1" || owner.APIVersion == "apps/v1" && r >= 34)
}

// DropsFromJob says whether the release drops a field of a Job, such as spec.managedBy, without judging it.
func (r Release) DropsFromJob(name string) bool {
	return r < 31 && Under(name, "spec.successPolicy") || r < 32 && Under(name, "spec.managedBy")
}

// HasPodResources says whether the release keeps the requests and limits of a pod as a whole.
func (r Release) HasPodResources() bool {
	return r >= podResourcesSince
}

// ValidatePod is ValidatePodStrictly, less what the release drops from a pod or does not check yet.
func (r Release) ValidatePod(pod *corev1.Pod) field.ErrorList {
	pod = pod.DeepCopy()
	for _, gated := range gatedFields {
		if r < gated.since {
			gated.drop(&pod.Spec)
		}
	}
	options := podOptions
	options.AllowInvalidLabelValueInRequiredNodeAffinity = r < 33
	options.AllowUserNamespacesWithVolumeDevices = r < 34
	return validatePod(pod, nil, options)
}

// gatedFields lists what an API server drops from a pod before validation, until the release that turns
// its gate on. Upstream's own function for that reads the gates of the process. A field whose loss
// leaves the pod invalid, such as a variable's only source, needs no entry.
var gatedFields = []struct {
	since Release
	drop  func(*corev1.PodSpec)
}{
	{31, dropAffinityLabelKeys},
	{31, inContainers(dropRecursiveReadOnly)},
	{33, func(spec *corev1.PodSpec) { spec.HostUsers = nil }},
	{33, inContainers(dropProcMount)},
	{33, inContainers(func(c *corev1.Container) { c.ResizePolicy = nil })},
	{33, dropSecurityPolicies},
	{podResourcesSince, func(spec *corev1.PodSpec) { spec.Resources = nil }},
	{34, func(spec *corev1.PodSpec) { spec.ResourceClaims = nil }},
	{34, inContainers(func(c *corev1.Container) { c.Resources.Claims = nil })},
	{35, func(spec *corev1.PodSpec) { spec.HostnameOverride = nil }},
	{35, inContainers(func(c *corev1.Container) { c.RestartPolicyRules = nil })},
	{35, dropImageVolumes},
	{offByDefault, func(spec *corev1.PodSpec) { spec.SchedulingGroup = nil }},
	{offByDefault, inContainers(dropStopSignal)},
	{offByDefault, dropCertificateProjections},
}

func inContainers(drop func(*corev1.Container)) func(*corev1.PodSpec) {
	return func(spec *corev1.PodSpec) {
		for container := range podspec.Containers(spec) {
			drop(container)
		}
	}
}

func dropAffinityLabelKeys(spec *corev1.PodSpec) {
	if spec.Affinity == nil {
		return
	}
	drop := func(term *corev1.PodAffinityTerm) { term.MatchLabelKeys, term.MismatchLabelKeys = nil, nil }
	for _, affinity := range []*corev1.PodAffinity{spec.Affinity.PodAffinity, (*corev1.PodAffinity)(spec.Affinity.PodAntiAffinity)} {
		if affinity == nil {
			continue
		}
		for i := range affinity.RequiredDuringSchedulingIgnoredDuringExecution {
			drop(&affinity.RequiredDuringSchedulingIgnoredDuringExecution[i])
		}
		for i := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
			drop(&affinity.PreferredDuringSchedulingIgnoredDuringExecution[i].PodAffinityTerm)
		}
	}
}

func dropRecursiveReadOnly(c *corev1.Container) {
	for i := range c.VolumeMounts {
		c.VolumeMounts[i].RecursiveReadOnly = nil
	}
}

func dropProcMount(c *corev1.Container) {
	if c.SecurityContext != nil {
		c.SecurityContext.ProcMount = nil
	}
}

func dropSecurityPolicies(spec *corev1.PodSpec) {
	if security := spec.SecurityContext; security != nil {
		security.SupplementalGroupsPolicy, security.SELinuxChangePolicy = nil, nil
	}
}

// dropImageVolumes leaves an empty volume in the place of each, so that errors keep their indexes.
func dropImageVolumes(spec *corev1.PodSpec) {
	for i, volume := range spec.Volumes {
		if volume.Image != nil {
			spec.Volumes[i].VolumeSource = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		}
	}
}

func dropStopSignal(c *corev1.Container) {
	if c.Lifecycle == nil {
		return
	}
	if c.Lifecycle.StopSignal = nil; *c.Lifecycle == (corev1.Lifecycle{}) {
		c.Lifecycle = nil
	}
}

func dropCertificateProjections(spec *corev1.PodSpec) {
	for _, volume := range spec.Volumes {
		if volume.Projected == nil {
			continue
		}
		for i := range volume.Projected.Sources {
			volume.Projected.Sources[i].ClusterTrustBundle, volume.Projected.Sources[i].PodCertificate = nil, nil
		}
	}
}
