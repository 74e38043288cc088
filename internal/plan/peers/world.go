package peers

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

// World is the roles whose processes meet in one of a framework's rendezvous.
type World struct {
	// Roles are in rank order.
	Roles []*workload.Role
	// PerGroup says that each replica of their group meets on its own.
	PerGroup bool
	// Nameless says that the world's pods have no names under which others could find them.
	Nameless bool

	// phase is equal among roles that run at the same time.
	phase   string
	program program
	// closed says that the world is meant to take in no other role.
	closed bool
}

// GroupWorld returns the world of all of a group's roles, and of no other.
func GroupWorld(group *workload.Group) World {
	return World{Roles: group.Roles, PerGroup: !group.SharesStage, closed: true}
}

// Pods returns how many of one role's pods are in the world.
func (world World) Pods(role *workload.Role) int64 {
	if world.PerGroup {
		return role.Pods
	}
	return role.Total()
}

// Size returns how many pods are in the world.
func (world World) Size() (pods int64) {
	for _, role := range world.Roles {
		pods += world.Pods(role)
	}
	return pods
}

// Worlds returns the rendezvous that a workload asks for. To count a role that does not run the framework
// would leave the others waiting for it, so roles meet only where the manifest suggests that they do.
func Worlds(w *workload.Workload, in intent.Intent) []World {
	if !WantsFramework(w, in) {
		return nil
	}
	if slices.ContainsFunc(w.Groups, func(group *workload.Group) bool { return group.SharesStage }) {
		return worldsAcrossGroups(w, in.Framework)
	}
	var worlds []World
	for _, group := range w.Groups {
		world := GroupWorld(group)
		if world.Roles = withoutHelpers(group.Roles, in.Framework); len(world.Roles) > 0 {
			worlds = append(worlds, world)
		}
	}
	return worlds
}

// withoutHelpers drops the roles, such as a launcher or a router, that have no accelerators and show nothing
// of the framework, beside one that runs it on accelerators.
func withoutHelpers(roles []*workload.Role, framework string) []*workload.Role {
	for _, role := range roles {
		if trainer := programOf(role, framework); role.Pods > 0 && trainer.named && trainer.accelerated {
			return slices.DeleteFunc(slices.Clone(roles), func(other *workload.Role) bool {
				p := programOf(other, framework)
				return !p.accelerated && !p.named || trainer.slice != "" && p.slice == ""
			})
		}
	}
	return roles
}

func worldsAcrossGroups(w *workload.Workload, framework string) []World {
	type key struct {
		phase   string
		program program
	}
	var worlds []World
	open, phases := map[key]int{}, phasesOf(w)
	for _, group := range w.Groups {
		role := group.Leader()
		if role == nil {
			continue
		}
		world := GroupWorld(group)
		world.phase, world.program, world.Nameless = phases[role.Name], programOf(role, framework), Address(w, group) == ""
		k := key{phase: world.phase, program: world.program}
		if k.program.slice != "" { // The world is the multislice.
			k.phase, world.PerGroup = group.Stage, independentSlices(role)
		} else if k.program.named {
			k.program = program{named: true}
		}
		world.closed = world.PerGroup || group.Count == 0 || standsAlone(role, framework)
		if !world.closed && !world.Nameless {
			if i, found := open[k]; found {
				worlds[i].Roles = slices.Concat(worlds[i].Roles, group.Roles)
				continue
			}
			open[k] = len(worlds)
		}
		worlds = append(worlds, world)
	}
	return worlds
}

// phasesOf gives roles that run at the same time one name: those of a stage, and those that only wait for
// them to be up.
func phasesOf(w *workload.Workload) map[string]string {
	// joinable holds the phase of each role that becomes Ready whether or not it has met its peers.
	phases, joinable := map[string]string{}, map[string]string{}
	for _, role := range w.Roles {
		phase, after := role.Group.Stage, role.Group.After
		if len(after) > 0 && !slices.ContainsFunc(after, func(d workload.Dependency) bool {
			earlier, found := joinable[d.Role]
			return d.Complete || !found || earlier != joinable[after[0].Role]
		}) {
			phase = joinable[after[0].Role]
		}
		phases[role.Name] = phase
		if !slices.ContainsFunc(role.Template.Spec.Containers, probesProgram) {
			joinable[role.Name] = phase
		}
	}
	return phases
}

// probesProgram says whether a container is Ready only once its program says so, which is more than opening a port.
func probesProgram(container corev1.Container) bool {
	return slices.ContainsFunc([]*corev1.Probe{container.StartupProbe, container.ReadinessProbe}, func(probe *corev1.Probe) bool {
		return probe != nil && probe.TCPSocket == nil
	})
}

// MayBelongTo says whether the user may have meant a world to be part of another.
func (world World) MayBelongTo(other World) bool {
	own, theirs := world.program, other.program
	switch {
	case world.Roles[0] == other.Roles[0] || world.closed || other.closed || world.phase != other.phase || own.slice != theirs.slice:
		return false
	case own.named:
		return theirs.named && world.Nameless
	case theirs.named:
		return own.accelerated || !theirs.accelerated && own.image == theirs.image
	}
	return own.accelerated == theirs.accelerated && (world.Nameless || !other.Nameless)
}
