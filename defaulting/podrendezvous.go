package defaulting

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/workload"
)

// addHostname gives the pod a DNS name under its group's headless Service, where its controller does not.
func (a *podAdmission) addHostname() {
	if a.rank == workload.NoIndex || a.plan.Address != plan.AddressService && a.plan.Address != plan.AddressSubdomain {
		return
	}
	if a.pod.Spec.Hostname == "" {
		if own := a.kind.Hostname(a.member, a.member.Role, a.member.Replica, a.member.Index); len(content.IsDNS1123Label(own)) == 0 {
			a.fillText("hostname", &a.pod.Spec.Hostname, own)
		}
	}
	if a.plan.Address == plan.AddressService {
		a.fillText("subdomain", &a.pod.Spec.Subdomain, a.plan.Service(a.member))
	}
}

// address returns the name under which a peer resolves from this pod.
func (a *podAdmission) address(role string, replica, index int64) string {
	host := a.kind.Hostname(a.member, role, replica, index)
	if a.plan.Address == plan.AddressPod || a.pod.Spec.Subdomain == "" {
		return host
	}
	return host + "." + a.pod.Spec.Subdomain
}

func (a *podAdmission) addRendezvous() {
	var own []variable
	if a.plan.Leader != "" && a.rank != workload.NoIndex && a.member.Size != 1 {
		own = append(own, variable{api.EnvRank, itoa(a.rank), perPod})
		if a.plan.Address != "" {
			own = append(own, variable{api.EnvLeaderAddress, a.address(a.plan.Leader, a.member.Replica, 0), optional})
		}
	}
	r := a.rendezvous()
	if len(own) == 0 && r == nil {
		return
	}
	for _, c := range a.containers() {
		if gpus := podspec.GPUs(c.Container); gpus > 0 && a.plan.Framework != nil && a.plan.Framework.Name == api.FrameworkTorch {
			a.setVariables(c, variable{peers.EnvTorchProcesses, itoa(gpus), optional})
		}
		a.setVariables(c, slices.Concat(own, r.variables(c.Name))...)
	}
}
