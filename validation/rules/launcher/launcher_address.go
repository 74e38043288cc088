package launcher

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var addressRule = validation.Rule{
	ID: "launcher-address", Severity: validation.Warning, Symptoms: validation.Hangs, Check: checkAddresses,
	Summary: "The address at which the pods meet looks like one of the workload's own, and names none of its pods.",
	Remedy:  "Use the pod's host name and subdomain. `muster render --pods` shows both.",
}

const masterAddress = "MASTER_ADDR"

// addressVariables are those that a program reads by itself.
var addressVariables = []string{masterAddress, peers.EnvTorchAddress, "PET_RDZV_ENDPOINT", peers.EnvJAXAddress, "COORDINATOR_ADDRESS"}

func checkAddresses(s *validation.Subject) field.ErrorList {
	return append(eachLaunch(checkLaunchAddress)(s), validation.EachTemplate(checkAddressVariables)(s)...)
}

func checkLaunchAddress(s *validation.Subject, l *runs.Launch) *field.Error {
	if !l.Host.Known() || added(l, l.Host) {
		return nil
	}
	if why := misaddressed(s, l.Container, l.Host.Value, l.Address, l.MayHaveOutsiders()); why != "" {
		return remark(l, l.Host, "%s", why)
	}
	return nil
}

func checkAddressVariables(s *validation.Subject, role *workload.Role) (errs field.ErrorList) {
	for _, c := range s.ContainersAt(role.Last()) {
		if slices.ContainsFunc(s.Launches(), func(l *runs.Launch) bool { return l.Container == c && l.Host.Known() }) {
			continue
		}
		for _, name := range addressVariables {
			if !c.Declares(name) {
				continue
			}
			value, _ := c.Lookup(name)
			host, _, _ := strings.Cut(value.Text, ":")
			path := c.Written(value.Origin)
			if path == nil || mayBeCompleted(c, name) {
				continue
			}
			if why := misaddressed(s, c, host, runs.Resolve(s.Workload, c, host), s.Network == workload.NetworkNone); why != "" {
				errs = append(errs, validation.Remark(path, "%s", why))
			}
		}
	}
	return errs
}

// mayBeCompleted says whether the command line sets a variable anew, or adds a domain to it.
func mayBeCompleted(c *predict.Container, name string) bool {
	return slices.ContainsFunc(slices.Concat(c.Spec.Command, c.Spec.Args), func(text string) bool {
		return words.AnyIn(text, name+"=", name+".", name+"}.", name+").")
	})
}

// misaddressed says why a host that is meant for one of the workload's pods does not reach it, if that is so.
func misaddressed(s *validation.Subject, from *predict.Container, host string, address runs.Address, outsiders bool) string {
	spec, name := &from.Pod.Spec, strings.TrimSuffix(strings.ToLower(host), ".")
	if address.Local || len(spec.HostAliases) > 0 || spec.DNSPolicy == corev1.DNSNone || strings.Contains(host, word.Gap) {
		return ""
	}
	label, domain, _ := strings.Cut(name, ".")
	if slices.ContainsFunc(s.GivenServices(), func(service *corev1.Service) bool { return service.Name == label }) && inNamespace(from.Pod, domain) {
		return ""
	}
	var why string
	if address.Found() {
		why = wrongDomain(s, from, address.Pod, label, domain)
	} else if !outsiders && meantForOwnPod(s, from, label, domain) {
		why = "is no pod of this workload; did you mean " + firstPod(s, from) + "?"
	}
	// Only what has the form of a host is shown.
	if why == "" || len(content.IsDNS1123Subdomain(name)) > 0 {
		return ""
	}
	return fmt.Sprintf("%q %s", host, why)
}

func wrongDomain(s *validation.Subject, from *predict.Container, at workload.Position, label, domain string) string {
	pod := podAt(s, at)
	if pod == nil {
		return ""
	}
	subdomain, rest, _ := strings.Cut(domain, ".")
	named := pod.Spec.Subdomain != "" && cmp.Or(pod.Spec.Hostname, pod.Name) == label
	// A launcher with a hostfile hands the name on to the workers, which may search their subdomain.
	searches := s.Hostfile != nil || from.Pod.Spec.DNSConfig != nil && len(from.Pod.Spec.DNSConfig.Searches) > 0
	hasService := s.Network == workload.NetworkPerPod || label == pod.Spec.Subdomain
	switch {
	case domain == "" && (at == from.At || searches), hasService && inNamespace(pod, domain), named && subdomain == pod.Spec.Subdomain && inNamespace(pod, rest):
		return ""
	case dnsName(s, pod) != "":
		return "does not resolve; that pod is " + dnsName(s, pod)
	case at.Role.Indexes == 0:
		return "does not resolve, since the pods have no index; set completionMode to Indexed, and a subdomain"
	}
	return "does not resolve, since the pods have no subdomain; set it to the name of a headless Service"
}

// inNamespace says whether what follows a Service's name leads to the pod's namespace. A file that names none is
// judged in the default one, and may go anywhere.
func inNamespace(pod *corev1.Pod, domain string) bool {
	namespace, rest, _ := strings.Cut(domain, ".")
	unsure := pod.Namespace == "" || pod.Namespace == corev1.NamespaceDefault
	return domain == "" || (namespace == pod.Namespace || unsure) && (rest == "" || rest == "svc" || strings.HasPrefix(rest, "svc."))
}

// meantForOwnPod tells a mistyped or outdated name of a pod from that of a Service, or of another workload's pod.
func meantForOwnPod(s *validation.Subject, from *predict.Container, label, domain string) bool {
	subdomain, rest, _ := strings.Cut(domain, ".")
	numbered := strings.HasSuffix(strings.TrimRight(label, "0123456789"), "-")
	if numbered && s.Network != workload.NetworkNone && strings.HasPrefix(label, s.Name()+"-") {
		return true
	}
	if subdomain != "" && subdomain == from.Pod.Spec.Subdomain && subdomain != from.Pod.Namespace && !strings.HasPrefix(rest+".", "svc.") {
		return true
	}
	// A copy of another workload's file has that one's name before the same role and indexes.
	first, _, _ := strings.Cut(firstPod(s, from), ".")
	ending, own := strings.CutPrefix(first, s.Name())
	return own && len(ending) > len("-0") && strings.HasSuffix(label, ending)
}

// firstPod returns the DNS name of the first pod in a container's group, or words for it where it has none.
func firstPod(s *validation.Subject, from *predict.Container) string {
	group := from.At.Role.Group
	fixed := s.Kind.RunKind() == nil && (group.Count == 1 || group.SharesStage)
	if pod := podAt(s, cmp.Or(group.Leader(), from.At.Role).First()); fixed && pod != nil && dnsName(s, pod) != "" {
		return dnsName(s, pod)
	}
	return "the first pod's DNS name"
}

func podAt(s *validation.Subject, at workload.Position) *corev1.Pod {
	if containers := s.ContainersAt(at); len(containers) > 0 {
		return containers[0].Pod
	}
	return nil
}

func dnsName(s *validation.Subject, pod *corev1.Pod) string {
	switch {
	case s.Network == workload.NetworkPerPod:
		return pod.Name
	case pod.Spec.Hostname != "" && pod.Spec.Subdomain != "":
		return pod.Spec.Hostname + "." + pod.Spec.Subdomain
	}
	return ""
}
