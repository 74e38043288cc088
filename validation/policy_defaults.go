package validation

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload/intent"
)

// maxDefaultsSize keeps one policy's defaults, which every workload records, well within the annotation limit.
const maxDefaultsSize = 64 << 10

func checkPolicyDefaults(path *field.Path, defaults *v1alpha1.Defaults) field.ErrorList {
	job, pod := path.Child("job"), path.Child("pod")
	errs := slices.Concat(
		checkPolicyGang(path, defaults),
		checkAtLeast(job.Child("backoffLimit"), defaults.Job.BackoffLimit, 0),
		checkAtLeast(job.Child("ttlSecondsAfterFinished"), defaults.Job.TTLSecondsAfterFinished, 0),
		checkAtLeast(job.Child("activeDeadlineSeconds"), defaults.Job.ActiveDeadlineSeconds, 1),
		checkOneOf(job.Child("cleanPodPolicy"), defaults.Job.CleanPodPolicy, v1alpha1.CleanPodPolicyNone, v1alpha1.CleanPodPolicyRunning, v1alpha1.CleanPodPolicyAll),
		checkOneOf(pod.Child("restartPolicy"), defaults.Pod.RestartPolicy, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure),
		checkReservedKeys(pod.Child("labels"), defaults.Pod.Labels),
		checkReservedKeys(pod.Child("annotations"), defaults.Pod.Annotations),
		checkOnProbePod(path, defaults),
	)
	for i, secret := range defaults.Pod.ImagePullSecrets {
		errs = append(errs, checkSyntax(pod.Child("imagePullSecrets").Index(i).Child("name"), secret.Name, content.IsDNS1123Subdomain)...)
	}
	for _, list := range []struct {
		name       string
		quantities corev1.ResourceList
	}{{"requests", defaults.Container.Resources.Requests}, {"limits", defaults.Container.Resources.Limits}} {
		if memory := list.quantities.Memory(); memory.MilliValue()%1000 != 0 {
			errs = append(errs, field.Invalid(path.Child("container", "resources", list.name).Key("memory"), memory.String(), "m is a thousandth of a byte; write Mi"))
		}
	}
	if len(jsondoc.Marshal(defaults)) > maxDefaultsSize {
		errs = append(errs, field.TooLong(path, "", maxDefaultsSize))
	}
	return errs
}

func checkPolicyGang(path *field.Path, defaults *v1alpha1.Defaults) field.ErrorList {
	errs := slices.Concat(
		checkOneOf(path.Child("gang", "backend"), defaults.Gang.Backend, gang.BackendNames()...),
		checkAtLeast(path.Child("gang", "timeoutSeconds"), defaults.Gang.TimeoutSeconds, 1),
		checkOneOf(path.Child("queue", "provider"), defaults.Queue.Provider, v1alpha1.QueueProviderKueue, v1alpha1.QueueProviderScheduler))
	if name := defaults.Gang.SchedulerName; name != "" {
		errs = append(errs, checkSyntax(path.Child("gang", "schedulerName"), name, content.IsDNS1123Subdomain)...)
	}
	if name := defaults.Queue.Name; name != "" {
		errs = append(errs, checkSyntax(path.Child("queue", "name"), name, intent.QueueNameProblems)...)
	}
	if backend := gang.BackendNamed(defaults.Gang.Backend); defaults.Queue.Provider == v1alpha1.QueueProviderScheduler &&
		(defaults.Gang.Backend == gang.None || backend != nil && backend.Queues() == nil) {
		errs = append(errs, field.Invalid(path.Child("queue", "provider"), defaults.Queue.Provider, "the gang back end "+defaults.Gang.Backend+" has no queues"))
	}
	return errs
}

func checkReservedKeys(path *field.Path, entries map[string]string) field.ErrorList {
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if strings.HasPrefix(key, api.Prefix) || slices.Contains(apiserver.JobLabels, key) {
			errs = append(errs, field.Forbidden(path.Key(key), "Muster or the API server sets this key itself"))
		}
	}
	return errs
}

// probePaths leads from the probe pod's fields back to the policy's.
var probePaths = []struct{ pod, policy string }{
	{"probe.spec.containers[0]", "container"},
	{"probe.spec", "pod"},
	{"probe.metadata", "pod"},
	{"probe", "pod"},
}

// checkOnProbePod holds a pod made of nothing but the defaults to the API server's validation.
func checkOnProbePod(path *field.Path, defaults *v1alpha1.Defaults) field.ErrorList {
	errs := apiserver.ValidatePod(probePod(defaults.DeepCopy()), field.NewPath("probe"))
	for _, err := range errs {
		for _, p := range probePaths {
			if rest, found := strings.CutPrefix(err.Field, p.pod); found {
				err.Field = path.Child(p.policy).String() + rest
				break
			}
		}
	}
	return errs
}

func probePod(defaults *v1alpha1.Defaults) *corev1.Pod {
	d, c := &defaults.Pod, &defaults.Container
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "probe", Namespace: metav1.NamespaceDefault, Labels: d.Labels, Annotations: d.Annotations},
		Spec: corev1.PodSpec{
			PriorityClassName: d.PriorityClassName, ServiceAccountName: d.ServiceAccountName, Tolerations: d.Tolerations,
			NodeSelector: d.NodeSelector, Affinity: d.Affinity, Volumes: d.Volumes, InitContainers: d.InitContainers,
			Containers: []corev1.Container{{
				Name: "muster-probe", Image: "probe", ImagePullPolicy: c.ImagePullPolicy, Env: c.Env, VolumeMounts: c.VolumeMounts,
				Resources: corev1.ResourceRequirements{Requests: c.Resources.Requests, Limits: c.Resources.Limits},
			}},
		},
	}
	// A mount may name a volume that the workload or another policy brings.
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, mount := range container.VolumeMounts {
			named := func(v corev1.Volume) bool { return v.Name == mount.Name }
			if len(content.IsDNS1123Label(mount.Name)) == 0 && !slices.ContainsFunc(pod.Spec.Volumes, named) {
				pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
			}
		}
	}
	return pod
}

func isPodResource(name corev1.ResourceName) bool {
	if podspec.IsExtended(name) {
		return len(content.IsLabelKey(string(name))) == 0 && !strings.HasPrefix(string(name), corev1.DefaultResourceRequestsPrefix)
	}
	return slices.Contains([]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage}, name) ||
		strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}
