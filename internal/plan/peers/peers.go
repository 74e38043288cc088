// Package peers works out whether the pods of a group need to find each other, how they can, and who
// places them together.
package peers

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// maxIndexedPods is the API server's limit on the parallelism of an Indexed Job.
const maxIndexedPods = 100_000

// Needed says whether a group's pods need ranks: for a TPU slice, a framework, or a leader to wait for.
func Needed(w *workload.Workload, group *workload.Group, in intent.Intent) bool {
	return NeedNames(w, group, in) || in.LeaderReady && len(w.Fields.LeaderReady) == 0 && group.Size() > 1
}

// NeedNames says whether a group's pods also need names that resolve.
func NeedNames(w *workload.Workload, group *workload.Group, in intent.Intent) bool {
	return fillsSlice(w, group) || WantsFramework(w, in) && GroupWorld(group).Size() > 1
}

// WantsFramework says whether a workload asks for rendezvous variables that its controller does not set.
func WantsFramework(w *workload.Workload, in intent.Intent) bool {
	return in.Framework != "" && in.Framework != w.Framework
}

func fillsSlice(w *workload.Workload, group *workload.Group) bool {
	return slices.ContainsFunc(tpu.Demands(group), func(d tpu.Demand) bool { return d.Fills(w) })
}

// Indexable says whether a role's Job has no indexes yet, and stays valid and complete with them.
func Indexable(role *workload.Role) bool {
	job := role.Job
	if job == nil || job.Indexed || role.Pods > maxIndexedPods || job.Completions != nil && int64(*job.Completions) > role.Pods {
		return false
	}
	return len(content.IsDNS1123Label(job.LongestName+"-"+strconv.FormatInt(role.Pods-1, 10))) == 0
}

// Address returns how the pods of a group are named, or "" if they have no names that resolve.
func Address(w *workload.Workload, group *workload.Group) plan.Address {
	if !group.Indexed() || !group.AllAtOnce() {
		return ""
	}
	subdomain, nameable := sharedSubdomain(w, group)
	switch {
	case w.Network == workload.NetworkSubdomain:
		return plan.AddressSubdomain
	// A pod's own Service resolves only once it is Ready, and a TPU pod may not be until it has found its peers.
	case w.Network == workload.NetworkPerPod && (!nameable || !fillsSlice(w, group)):
		return plan.AddressPod
	case nameable && subdomain != "":
		return plan.AddressSubdomain
	case nameable && w.Network != workload.NetworkOff:
		return plan.AddressService
	}
	return ""
}

// sharedSubdomain returns the subdomain that the user gave all of a group's pods, if any, and says
// whether each pod can have a host name of its own under one subdomain.
func sharedSubdomain(w *workload.Workload, group *workload.Group) (subdomain string, nameable bool) {
	for i, role := range group.Roles {
		spec := &role.Template.Spec
		if i > 0 && spec.Subdomain != subdomain {
			return "", false
		}
		subdomain = spec.Subdomain
		// With a subdomain added, the full name could pass the kernel's limit on host names.
		if subdomain == "" && ptr.Deref(spec.SetHostnameAsFQDN, false) {
			return "", false
		}
		if role.Job == nil && (spec.Hostname != "" || len(content.IsDNS1123Label(w.Hostname(role.Last()))) > 0) {
			return "", false
		}
	}
	return subdomain, true
}
