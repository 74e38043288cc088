package tpu

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/validation"
)

var tpuHostListRule = validation.Rule{
	ID: "tpu-host-list", Severity: validation.Error, Check: checkHostList,
	Summary: "The list of a TPU slice's hosts is longer than Linux lets one variable be.",
	Remedy:  "Shorten the workload's name, or its subdomain.",
}

func checkHostList(s *validation.Subject) field.ErrorList {
	for _, role := range s.Roles {
		p := s.Plan(role)
		if p == nil || p.TPU == nil || p.TPU.Hosts < 2 || role.Total() == 0 || tpu.SetsOwnWorkers(role.Group) {
			continue
		}
		if pod := s.FinalPod(role); pod.HostListTooLong || slices.ContainsFunc(pod.Spec.Containers, hasOverlongList) {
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

// hasOverlongList covers a controller that sets the variable itself.
func hasOverlongList(container corev1.Container) bool {
	return len(podspec.Literal(&container, tpu.EnvProcessAddresses)) > tpu.MaxListLength
}
