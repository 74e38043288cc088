package gang

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/plan/peers"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var rendezvousRule = validation.Rule{
	ID: "rendezvous", Severity: validation.Warning, Check: checkRendezvous,
	Summary: "Pods that need to find each other have no index or no names that resolve, or a role may be meant to join the others and does not.",
	Remedy:  "Run all pods at once in an Indexed Job, and leave host names and DNS to Muster or the controller.",
}

func checkRendezvous(s *validation.Subject) field.ErrorList {
	var errs field.ErrorList
	for _, group := range s.Groups {
		askedByAnnotation := s.Intent.LeaderReady || peers.WantsFramework(s.Model(), s.Intent)
		if group.Count > 0 && peers.Needed(s.Model(), group, s.Intent) && (askedByAnnotation || !tpu.SetsOwnWorkers(group)) {
			if path, why := rendezvousObstacle(s, group); why != "" && s.Record() != nil {
				errs = append(errs, field.Forbidden(path.Field(), why))
			}
		}
	}
	if stray := strayWorlds(s); len(stray) > 0 && s.Record() != nil {
		errs = append(errs, stray...)
	}
	return errs
}

// strayWorlds finds roles that meet on their own, though the user may have meant them to join others.
func strayWorlds(s *validation.Subject) field.ErrorList {
	var errs field.ErrorList
	worlds, framework := peers.Worlds(s.Model(), s.Intent), peers.Frameworks[s.Intent.Framework]
	for i, world := range worlds {
		j := slices.IndexFunc(worlds, world.MayBelongTo)
		if j < 0 || j > i && worlds[j].MayBelongTo(world) { // One of a pair is enough.
			continue
		}
		remedy := fmt.Sprintf("to join them, name %s or %s in both commands", framework.Launchers[0], framework.Rank)
		if world.Nameless {
			remedy = "to join them, make it Indexed with DNS names"
		}
		errs = append(errs, field.Forbidden(world.Roles[0].Path.Field(), fmt.Sprintf(
			"meets apart from %q; %s, or else set %s in env", worlds[j].Roles[0].Name, remedy, framework.Size)))
	}
	return errs
}

func rendezvousObstacle(s *validation.Subject, group *workload.Group) (*workload.Path, string) {
	leader := group.Leader()
	job := leader.Job
	switch {
	case !group.Indexed() && job == nil:
		return leader.Path, "these pods have no index from 0 that Muster can read, so they get no peers"
	case !group.Indexed() && peers.Indexable(leader):
		return job.Path.Child("completionMode"), "these pods have no index, so they get no rank and no peers; set this to Indexed"
	case !group.Indexed():
		return job.Path.Child("completionMode"), "these pods get no rank: an index needs completions equal to parallelism, and a short name without dots"
	case !peers.NeedNames(s.Model(), group, s.Intent):
		return nil, ""
	case !group.AllAtOnce():
		return job.Path.Child("completions"), "not all indexes run at once, so these pods get no peers; set this equal to parallelism"
	case peers.Address(s.Model(), group) == "":
		return leader.TemplatePath.Child("spec"), "these pods have no DNS names, so they get no peers; leave hostname, subdomain and DNS settings unset"
	}
	return nil, ""
}
