package defaulting

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/podspec"
	"github.com/muster-dev/muster/workload"
)

const (
	torchPort = "29500" // torchrun's default.
	jaxPort   = "8482"  // The one that JAX picks by itself on TPUs.
)

// addHostname gives the pod a DNS name under its group's headless Service, where its controller does not.
func (a *podAdmission) addHostname() {
	if a.rank == workload.NoIndex || a.plan.Address != plan.AddressService && a.plan.Address != plan.AddressSubdomain {
		return
	}
	if own := a.kind.Hostname(a.member, a.member.Role, a.member.Replica, a.member.Index); len(content.IsDNS1123Label(own)) == 0 {
		a.fillText("hostname", &a.pod.Spec.Hostname, own)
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
	var variables []corev1.EnvVar
	if a.plan.Leader != "" && a.rank != workload.NoIndex && a.member.Size != 1 {
		variables = append(variables, corev1.EnvVar{Name: api.EnvRank, Value: itoa(a.rank)})
		if a.plan.Address != "" {
			variables = append(variables, corev1.EnvVar{Name: api.EnvLeaderAddress, Value: a.address(a.plan.Leader, a.member.Replica, 0)})
		}
	}
	variables = append(variables, a.frameworkVariables()...)
	if len(variables) == 0 {
		return
	}
	for _, c := range a.containers() {
		if gpus := podspec.GPUs(c.Container); gpus > 0 && a.plan.Framework != nil && a.plan.Framework.Name == api.FrameworkTorch {
			a.prependEnv(c, []corev1.EnvVar{{Name: "PET_NPROC_PER_NODE", Value: itoa(gpus)}}, "")
		}
		a.prependEnv(c, variables, "")
	}
}

func (a *podAdmission) frameworkVariables() []corev1.EnvVar {
	framework := a.plan.Framework
	if framework == nil {
		return nil
	}
	size := cmp.Or(framework.GroupSize, a.member.Size)
	processes, rank, firstGroup := size, a.rank, a.member.Replica
	if framework.Groups > 0 {
		processes, rank, firstGroup = size*framework.Groups, a.member.Replica*size+a.rank, 0
	}
	var leader string
	switch {
	case processes == 1:
		leader, rank = "localhost", 0
	case a.rank == workload.NoIndex:
		return nil
	default:
		leader = a.address(cmp.Or(a.plan.Leader, a.plan.Role), firstGroup, 0)
	}
	switch framework.Name {
	case api.FrameworkTorch:
		return []corev1.EnvVar{
			{Name: "PET_NNODES", Value: itoa(processes)},
			{Name: "PET_NODE_RANK", Value: itoa(rank)},
			{Name: "PET_MASTER_ADDR", Value: leader},
			{Name: "PET_MASTER_PORT", Value: torchPort},
		}
	case api.FrameworkJAX:
		return []corev1.EnvVar{
			{Name: "JAX_COORDINATOR_ADDRESS", Value: leader + ":" + jaxPort},
			{Name: "JAX_NUM_PROCESSES", Value: itoa(processes)},
			{Name: "JAX_PROCESS_ID", Value: itoa(rank)},
		}
	}
	return nil
}
