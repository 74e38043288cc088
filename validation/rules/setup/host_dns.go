package setup

import (
	"cmp"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var hostDNSRule = validation.Rule{
	ID: "host-dns", Severity: validation.Warning, Symptoms: validation.Hangs, Check: validation.EachTemplate(checkHostDNS),
	Summary: "Pods call their peers or a Service by name, and use the node's resolver, which does not know those names.",
	Remedy:  "Set `dnsPolicy` to `ClusterFirstWithHostNet`.",
}

var serviceName = regexp.MustCompile(`[a-z0-9)}]\.svc(\.cluster\.local|[:/\s"']|$)`)

func checkHostDNS(s *validation.Subject, role *workload.Role) field.ErrorList {
	if written := &role.Template.Spec; role.Total() == 0 || !written.HostNetwork && written.DNSPolicy != corev1.DNSDefault {
		return nil
	}
	spec := &s.CreatedPod(role).Spec
	if !usesNodesResolver(spec) {
		return nil
	}
	var names string
	switch {
	case getsNames(s, role.Group) || slices.ContainsFunc(s.Launches(), func(l *runs.Launch) bool { return l.At.Role == role && callsPod(l) }):
		names = "the peers' names"
	case slices.ContainsFunc(slices.Concat(spec.InitContainers, spec.Containers), func(c corev1.Container) bool { return serviceName.MatchString(podspec.Text(&c)) }):
		names = "the names of Services"
	default:
		return nil
	}
	path := role.TemplatePath.Child("spec", "dnsPolicy").Field()
	if spec.HostNetwork {
		return field.ErrorList{validation.Remark(path, "on the host's network, %s resolve only with ClusterFirstWithHostNet", names)}
	}
	return field.ErrorList{validation.Remark(path, "Default is the node's resolver, which does not know %s; use ClusterFirst", names)}
}

// usesNodesResolver is false for a pod that brings name servers or addresses of its own.
func usesNodesResolver(spec *corev1.PodSpec) bool {
	if len(spec.HostAliases) > 0 || spec.DNSConfig != nil && len(spec.DNSConfig.Nameservers) > 0 {
		return false
	}
	policy := cmp.Or(spec.DNSPolicy, corev1.DNSClusterFirst)
	return policy == corev1.DNSDefault || policy == corev1.DNSClusterFirst && spec.HostNetwork
}
