package validation

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// checkHostList finds a slice whose list of process addresses is too long for any container to start.
func checkHostList(s *subject) field.ErrorList {
	for _, role := range s.Roles {
		p := s.plan(role)
		if p == nil || p.TPU == nil || p.TPU.Hosts < 2 || role.Total() == 0 || setsOwnTPUWorkers(role.Group) {
			continue
		}
		if hostListLength(s, role, p) > tpu.MaxListLength {
			return field.ErrorList{field.Invalid(field.NewPath("metadata", "name"), s.Name(), fmt.Sprintf(
				"with %d hosts, %s passes the 128 KiB that Linux allows one variable; each HOST.SUBDOMAIN:PORT may have about %d characters, so shorten the name",
				p.TPU.Hosts, tpu.EnvProcessAddresses, int64(tpu.MaxListLength)/(p.TPU.Hosts*processesPerHost(p))-1))}
		}
	}
	return nil
}

func processesPerHost(p *plan.Plan) int64 {
	if len(p.TPU.Workers) == 0 {
		return 1
	}
	return int64(max(len(p.TPU.Workers[0].Ports), 1))
}

// hostListLength measures the list in the role's last group. It stops counting past the limit.
func hostListLength(s *subject, role *workload.Role, p *plan.Plan) int {
	pod := s.pod(role)
	if s.Kind.DescribesPods {
		return longestValue(pod, tpu.EnvProcessAddresses)
	}
	member, _ := s.Kind.Locate(pod)
	var suffix string
	switch p.Address {
	case plan.AddressService:
		suffix = "." + p.Service(member)
	case plan.AddressSubdomain:
		suffix = "." + pod.Spec.Subdomain
	}
	length := -len(",")
	for host := range p.TPU.SliceHosts {
		name := s.Kind.Hostname(member, host.Role, member.Replica, host.Index)
		for _, port := range host.Ports {
			length += len(",") + len(name) + len(suffix) + len(":") + len(strconv.Itoa(int(port)))
		}
		if length > tpu.MaxListLength {
			break
		}
	}
	return length
}

func longestValue(pod *corev1.Pod, variable string) (longest int) {
	for _, container := range pod.Spec.Containers {
		for _, env := range container.Env {
			if env.Name == variable {
				longest = max(longest, len(env.Value))
			}
		}
	}
	return longest
}
