package validation

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
)

// checkRendezvous finds pods that need ranks or each other's names, and cannot get them.
func checkRendezvous(s *subject) field.ErrorList {
	var errs field.ErrorList
	for _, group := range s.Groups {
		askedByAnnotation := s.intent.LeaderReady || peers.WantsFramework(s.Workload, s.intent)
		if group.Count == 0 || !peers.Needed(s.Workload, group, s.intent) || !askedByAnnotation && setsOwnTPUWorkers(group) {
			continue
		}
		if path, why := rendezvousObstacle(s, group); why != "" && s.record() != nil {
			errs = append(errs, field.Forbidden(path.Field(), why))
		}
	}
	if s.record() != nil {
		errs = append(errs, strayWorlds(s)...)
	}
	return errs
}

// strayWorlds finds roles that meet on their own, though the user may have meant them to join others.
func strayWorlds(s *subject) field.ErrorList {
	var errs field.ErrorList
	worlds, framework := peers.Worlds(s.Workload, s.intent), peers.Frameworks[s.intent.Framework]
	for i, world := range worlds {
		j := slices.IndexFunc(worlds, world.MayBelongTo)
		if j < 0 || j > i && worlds[j].MayBelongTo(world) { // One of a pair is enough.
			continue
		}
		remedy := fmt.Sprintf("to join them, name %s or %s in both commands", framework.Launchers[0], framework.Rank)
		if world.Nameless() {
			remedy = "to join them, make it Indexed with DNS names"
		}
		errs = append(errs, field.Forbidden(world.Roles[0].Path.Field(), fmt.Sprintf(
			"meets apart from %q; %s, or else set %s in env", worlds[j].Roles[0].Name, remedy, framework.Size)))
	}
	return errs
}

func rendezvousObstacle(s *subject, group *workload.Group) (*workload.Path, string) {
	leader := group.Leader()
	job := leader.Job
	switch {
	case !group.Indexed() && peers.Indexable(leader):
		return job.Path.Child("completionMode"), "these pods have no index, so they get no rank and no peers; set this to Indexed"
	case !group.Indexed():
		return job.Path.Child("completionMode"), "these pods get no rank: an index needs completions equal to parallelism, and a short name without dots"
	case !peers.NeedNames(s.Workload, group, s.intent):
		return nil, ""
	case !group.AllAtOnce():
		return job.Path.Child("completions"), "not all indexes run at once, so these pods get no peers; set this equal to parallelism"
	case peers.Address(s.Workload, group) == "":
		return leader.TemplatePath.Child("spec"), "these pods have no DNS names, so they get no peers; leave hostname, subdomain and DNS settings unset"
	}
	for _, role := range group.Roles {
		if spec := &s.pod(role).Spec; spec.HostNetwork && (spec.DNSPolicy == "" || spec.DNSPolicy == corev1.DNSClusterFirst) {
			return role.TemplatePath.Child("spec", "dnsPolicy"), "on the host's network, the peers' names resolve only with ClusterFirstWithHostNet"
		}
		if probe := readinessProbe(role); probe != nil && s.HidesUnready && peers.Address(s.Workload, group) != plan.AddressService {
			return probe, "a pod's name resolves only once it is Ready, so make sure that this passes before the peers have met"
		}
	}
	return nil, ""
}

// setsOwnTPUWorkers says whether the user tells libtpu about its peers, so that Muster does not.
func setsOwnTPUWorkers(group *workload.Group) bool {
	return slices.ContainsFunc(group.Roles, func(role *workload.Role) bool {
		return slices.ContainsFunc(role.Template.Spec.Containers, func(c corev1.Container) bool {
			return slices.ContainsFunc(c.Env, func(e corev1.EnvVar) bool { return e.Name == tpu.EnvWorkerID || e.Name == tpu.EnvWorkerHostnames })
		})
	})
}
