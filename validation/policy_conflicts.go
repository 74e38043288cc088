package validation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/policy"
)

// CheckPolicyEffect finds what keeps a well-formed policy from doing what it says.
func CheckPolicyEffect(p *v1alpha1.WorkloadPolicy) field.ErrorList {
	resources, path := p.Spec.Container.Resources, field.NewPath("spec", "container", "resources")
	errs := slices.Concat(checkQuotaNames(path.Child("requests"), resources.Requests), checkQuotaNames(path.Child("limits"), resources.Limits))
	if p.Spec.Limits == nil {
		return errs
	}
	errs = append(errs, checkQuotaNames(limitsPath.Child("maxResources"), p.Spec.Limits.MaxResources)...)
	return append(errs, defaultsPast(&p.Spec.Defaults, policy.Limits{Limits: p.Spec.Limits, Policy: p.Name})...)
}

var limitsPath = field.NewPath("spec", "limits")

// checkQuotaNames finds names that a ResourceQuota takes. They are well formed, and no pod asks for them.
func checkQuotaNames(path *field.Path, resources corev1.ResourceList) (errs field.ErrorList) {
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		at := path.Key(string(name))
		switch meant, prefixed := strings.CutPrefix(string(name), "limits."); {
		case !isPodResource(name): // Reported with the policy's form.
		case prefixed:
			errs = append(errs, field.Invalid(at, name, "only a ResourceQuota spells it so; write "+meant))
		case strings.HasPrefix(meant, "count/") || strings.Contains(meant, ".storageclass.storage.k8s.io/"):
			errs = append(errs, field.Invalid(at, name, "no pod requests this; bound it with a ResourceQuota"))
		}
	}
	return errs
}

// defaultsPast finds the defaults that break limits, even in a workload of one pod.
func defaultsPast(defaults *v1alpha1.Defaults, limits policy.Limits) (errs field.ErrorList) {
	spec := field.NewPath("spec")
	breaks := func(at *field.Path, limit, bound string) {
		errs = append(errs, field.Forbidden(at, fmt.Sprintf("a workload that gets this default breaks %s of policy %q, which is %s", limit, limits.Policy, bound)))
	}
	if above(defaults.Job.ActiveDeadlineSeconds, limits.MaxActiveDeadlineSeconds) {
		breaks(spec.Child("job", "activeDeadlineSeconds"), "maxActiveDeadlineSeconds", fmt.Sprint(*limits.MaxActiveDeadlineSeconds))
	}
	if queue := defaults.Queue.Name; queue != "" && !allowsQueue(limits.Limits, queue) {
		breaks(spec.Child("queue", "name"), "allowedQueues", strings.Join(limits.AllowedQueues, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(limits.MaxResources)) {
		most := limits.MaxResources[name]
		ask := func(at *field.Path, requests, caps corev1.ResourceList) {
			list := "requests"
			if _, found := requests[name]; !found {
				list, requests = "limits", caps // A limit stands in for a missing request.
			}
			if amount := requests[name]; amount.Cmp(most) > 0 {
				breaks(at.Child("resources", list).Key(string(name)), "maxResources", most.String())
			}
		}
		ask(spec.Child("container"), defaults.Container.Resources.Requests, defaults.Container.Resources.Limits)
		for i, container := range defaults.Pod.InitContainers {
			ask(spec.Child("pod", "initContainers").Index(i), container.Resources.Requests, container.Resources.Limits)
		}
	}
	return errs
}

func above(value, limit *int64) bool {
	return value != nil && limit != nil && *value > *limit
}

func allowsQueue(limits *v1alpha1.Limits, queue string) bool {
	return len(limits.AllowedQueues) == 0 || slices.Contains(limits.AllowedQueues, queue)
}

// Conflict is a field of one policy that another policy defeats.
type Conflict struct {
	Policy string
	*field.Error
}

// PolicyConflicts finds those that the policy of a name has a part in, on either side.
func PolicyConflicts(policies policy.Set, name string) (conflicts []Conflict) {
	for overlap := range policies.Overlaps(name) {
		errs := Selected(defaultsPast(&overlap.Spec.Defaults, overlap.Limits), func(err *field.Error) bool {
			source, traced := overlap.Sources[strings.TrimPrefix(err.Field, "spec.")]
			return !traced || source == overlap.Policy
		})
		if overlap.Displaced && overlap.Spec.Limits != nil {
			errs = append(errs, limitsPast(overlap.Spec.Limits, overlap.Limits)...)
		}
		for _, err := range errs {
			conflicts = append(conflicts, Conflict{Policy: overlap.Policy, Error: err})
		}
	}
	return conflicts
}

// limitsPast finds what one policy's limits allow, and another's do not.
func limitsPast(own *v1alpha1.Limits, other policy.Limits) (errs field.ErrorList) {
	lifts := func(at *field.Path, bound string) {
		errs = append(errs, field.Forbidden(at, fmt.Sprintf("policy %q allows only %s, and holds wherever both match; narrow its match", other.Policy, bound)))
	}
	if above(own.MaxPods, other.MaxPods) {
		lifts(limitsPath.Child("maxPods"), fmt.Sprint(*other.MaxPods))
	}
	if above(own.MaxActiveDeadlineSeconds, other.MaxActiveDeadlineSeconds) {
		lifts(limitsPath.Child("maxActiveDeadlineSeconds"), fmt.Sprint(*other.MaxActiveDeadlineSeconds))
	}
	for _, name := range slices.Sorted(maps.Keys(own.MaxResources)) {
		if most, found := other.MaxResources[name]; found && most.Cmp(own.MaxResources[name]) < 0 {
			lifts(limitsPath.Child("maxResources").Key(string(name)), most.String())
		}
	}
	if slices.ContainsFunc(own.AllowedQueues, func(queue string) bool { return !allowsQueue(other.Limits, queue) }) {
		lifts(limitsPath.Child("allowedQueues"), strings.Join(other.AllowedQueues, ", "))
	}
	return errs
}

// AbsentResources finds limits on extended resources that nothing in the cluster supplies. That is no error, since
// nodes may yet come.
func AbsentResources(p *v1alpha1.WorkloadPolicy, cluster facts.Cluster) (errs field.ErrorList) {
	if p.Spec.Limits == nil || cluster == nil || cluster.Nodes() == nil {
		return nil
	}
	var supplied []string
	add := func(names []corev1.ResourceName) {
		for _, name := range names {
			supplied = append(supplied, string(name))
		}
	}
	add(cluster.DeviceResources())
	for _, shape := range cluster.Nodes().Shapes(nil) {
		add(shape.Allocatable.Names())
	}
	for _, name := range slices.Sorted(maps.Keys(p.Spec.Limits.MaxResources)) {
		ofClass := strings.HasSuffix(string(name), corev1.ResourceClaimsPerClass) || strings.HasPrefix(string(name), resourcev1.ResourceDeviceClassPrefix)
		if podspec.IsExtended(name) && !ofClass && !slices.Contains(supplied, string(name)) {
			detail := "no node or DeviceClass supplies this resource"
			if hint := Meant(string(name), supplied); hint != "" {
				detail += "; " + hint
			}
			errs = append(errs, field.Invalid(limitsPath.Child("maxResources").Key(string(name)), name, detail))
		}
	}
	return errs
}
