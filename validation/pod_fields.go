package validation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/workload"
)

// podAsWritten returns the pod as the controller will complete it. What is derived from the workload's
// name is left out: a fault there lies in that name.
func podAsWritten(s *Subject, role *workload.Role) *corev1.Pod {
	template, pod := role.Template, *s.CreatedPod(role)
	pod.Labels, pod.Annotations = template.Labels, template.Annotations
	pod.Spec.NodeSelector, pod.Spec.ServiceAccountName = template.Spec.NodeSelector, template.Spec.ServiceAccountName
	pod.Spec.InitContainers = template.Spec.InitContainers
	pod.Spec.PriorityClassName = template.Spec.PriorityClassName
	if pod.Spec.Hostname != template.Spec.Hostname {
		pod.Spec.Hostname = ""
	}
	if pod.Spec.Subdomain != template.Spec.Subdomain {
		pod.Spec.Subdomain = ""
	}
	return &pod
}

// inTemplate keeps the errors of a pod for which its template is to blame, and leads them back to it.
func inTemplate(s *Subject, role *workload.Role, errs field.ErrorList) field.ErrorList {
	if len(errs) == 0 {
		return nil
	}
	prefix, others := role.TemplatePath.String()+".", controllersFields(role.Template, s.CreatedPod(role))
	sidecars := sidecarsOf(s, role)
	return Selected(errs, func(err *field.Error) bool {
		if slices.ContainsFunc(others, func(other string) bool { return apiserver.Under(err.Field, other) }) ||
			apiserver.LacksSource(err) && mayHaveNewerSource(s, role, err.Field) {
			return false
		}
		if i := slices.IndexFunc(sidecars, func(c sidecar) bool { return apiserver.Under(err.Field, c.place) }); i >= 0 {
			err.Field = sidecars[i].written(err.Field)
		} else {
			err.Field = prefix + err.Field
		}
		Reword(err)
		return err.Field != ""
	})
}

// sidecar is a container that the controller adds.
type sidecar struct {
	// place is in the pod, and options in the workload, where the user has set some of the container's fields.
	place   string
	options *workload.Path
	fields  map[string]gjson.Result
}

func sidecarsOf(s *Subject, role *workload.Role) (sidecars []sidecar) {
	containers := s.CreatedPod(role).Spec.Containers
	for i := len(role.Template.Spec.Containers); i < len(containers); i++ {
		c := sidecar{place: "spec.containers[" + strconv.Itoa(i) + "]", options: role.Sidecars[containers[i].Name]}
		if c.options != nil {
			c.fields = s.Written(c.options).Map()
		}
		sidecars = append(sidecars, c)
	}
	return sidecars
}

// written returns where the user wrote a place in the container, or "" if that is the controller's.
func (c sidecar) written(place string) string {
	rest := strings.TrimPrefix(place, c.place+".")
	if _, found := c.fields[rest[:strings.IndexAny(rest+".", ".[")]]; !found {
		return ""
	}
	return c.options.String() + "." + rest
}

// mayHaveNewerSource looks at what the user wrote in a place that decoded as empty. A look may read a
// long list, so after a few the rest get the benefit of the doubt.
func mayHaveNewerSource(s *Subject, role *workload.Role, place string) bool {
	const mostLooks = 32
	s.looks++
	return s.looks > mostLooks || slices.ContainsFunc(s.WrittenKeys(role, place), apiserver.CouldBeSource)
}

// controllersFields returns the places in a pod that the controller fills in, or that other rules judge.
func controllersFields(template *corev1.PodTemplateSpec, pod *corev1.Pod) []string {
	places := []string{"spec.restartPolicy"}
	added := func(list string, from, to int) {
		for i := from; i < to; i++ {
			places = append(places, list+"["+strconv.Itoa(i)+"]")
		}
	}
	added("spec.volumes", len(template.Spec.Volumes), len(pod.Spec.Volumes))
	for i := range template.Spec.Containers {
		added("spec.containers["+strconv.Itoa(i)+"].volumeMounts", len(template.Spec.Containers[i].VolumeMounts), len(pod.Spec.Containers[i].VolumeMounts))
	}
	if pod.Spec.DNSConfig != nil {
		added("spec.dnsConfig.searches", len(cmp.Or(template.Spec.DNSConfig, &corev1.PodDNSConfig{}).Searches), len(pod.Spec.DNSConfig.Searches))
	}
	for key, value := range template.Labels {
		if pod.Labels[key] != value {
			places = append(places, "metadata.labels["+key+"]")
		}
	}
	return places
}
