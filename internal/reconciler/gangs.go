package reconciler

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// largeGang is the minimum above which a PodGroup does not follow every single pod that succeeds.
const largeGang = 32

// plannedGang is one gang that the live workload calls for.
type plannedGang struct {
	name     string
	settings *plan.Gang
	queue    string
	extras   gang.Extras
	// constraint is as in role.
	constraint json.RawMessage
	// held says that the pods wait for their leaders, which are in another gang.
	held bool
	// waits says that they are created only after those of an earlier stage.
	waits bool
	// groupSizes holds how many pods each role has in one group.
	groupSizes map[string]int64
	// anonymous holds the roles of which the scheduler is not told every pod.
	anonymous sets.Set[string]
	// livePriorityClass is that of a live pod, if there is one.
	livePriorityClass *string
	podSets           []gang.PodSet
	// size is the most pods that the gang has at once, and left how many of them are still to finish.
	size, left int64
	// succeeded says that some pod has.
	succeeded bool
	// whole says that no pod of the scope is in another gang, or is over.
	whole bool
	// mayPreempt says that pods of a lower priority can exist.
	mayPreempt bool
	// limit caps the minimum. Zero means no cap.
	limit int64
}

// gangPodCounts counts the live pods that name one gang.
type gangPodCounts struct {
	bound, waiting int64
}

// gangsOf divides a scope into gangs: one for each stage, and a second where pods wait for their leaders.
func (obs *observed) gangsOf(sc *scope) []*plannedGang {
	var gangs []*plannedGang
	lowest, progress := obs.defaults.LowestPriority(), obs.countPods(sc)
	join := func(r *role, m workload.Member, size, left, counted int64) {
		name := gang.Name(r.plan, m)
		i := slices.IndexFunc(gangs, func(g *plannedGang) bool { return g.name == name })
		if i < 0 {
			i, gangs = len(gangs), append(gangs, &plannedGang{
				name: name, settings: r.plan.Gang, extras: r.extras, held: gang.Held(r.plan, m), waits: r.waits, limit: r.enough, queue: obs.owner.queue,
				constraint: r.constraint, groupSizes: map[string]int64{}, anonymous: sets.New[string](),
			})
		}
		g, rank := gangs[i], r.plan.Rank(m)
		// The workload may hold pods back that an older plan has put into their leader's gang.
		if !r.counted || r.leaderFirst && rank > 0 && !g.held {
			counted = 0
		}
		g.size, g.left, g.succeeded = g.size+size, g.left+left, g.succeeded || progress.succeeded(r)
		if g.groupSizes[r.plan.Role] += size / r.groups; r.anonymous {
			g.anonymous.Insert(r.plan.Role)
		}
		pod := obs.finalPod(r)
		g.podSets = append(g.podSets, gang.PodSet{
			Role: r.plan.Role, Pods: counted, Leads: rank == 0, Requests: lesser(podspec.FromNodes(pod.Requests, obs.fromDrivers), r.ceiling),
			PriorityClass: r.charged.Spec.PriorityClassName, Priority: ptr.Deref(pod.Spec.Priority, 0),
		})
		// An unknown class may have any value.
		g.mayPreempt = g.mayPreempt || ptr.Deref(pod.Spec.Priority, 0) > lowest || !pod.KnownPriority && pod.Spec.PriorityClassName != ""
	}
	for _, r := range sc.roles {
		if r.plan.Gang == nil || r.pods*r.groups == 0 {
			continue
		}
		left, counted := progress.left(r), progress.counted(r)
		if r.leads() > 0 {
			join(r, r.first, r.groups, left.leaders, counted.leaders)
		}
		if r.completions > r.leads() {
			join(r, r.follower(), r.followersAtOnce()*r.groups, left.followers, counted.followers)
		}
	}
	// A webhook may give pods a priority that no template shows.
	outranks := slices.ContainsFunc(sc.pods, func(p *pod) bool { return p.priority > lowest })
	for _, g := range gangs {
		g.observe(sc.pods)
		if g.mayPreempt = g.mayPreempt || outranks; g.constraint != nil && !g.mayPreempt {
			g.extras.Spec = g.constraint // That scheduler has no other extras.
		}
		g.whole, g.limit = len(gangs) == 1 && g.left == g.size, g.limitAmong(gangs)
	}
	return gangs
}

// observe notes what other webhooks have made of the gang's pods.
func (g *plannedGang) observe(pods []*pod) {
	for _, p := range pods {
		if p.gang != g.name {
			continue
		}
		if p.anonymous && p.UID != "" {
			g.anonymous.Insert(p.plan.Role)
		}
		if p.live() && p.UID != "" {
			g.livePriorityClass = &p.priorityClass
		}
	}
}

// finalPod returns a role's pod as the scheduler will see it.
func (obs *observed) finalPod(r *role) *predict.Pod {
	if obs.finalPods[r.charged] == nil {
		obs.finalPods[r.charged] = predict.Complete(r.charged, obs.defaults)
	}
	return obs.finalPods[r.charged]
}

// followersAtOnce returns the most pods that one group adds to its followers' gang.
func (r *role) followersAtOnce() int64 {
	if r.completions > r.pods && gang.Held(r.plan, r.follower()) {
		return r.pods // A later index takes the leader's place.
	}
	return r.pods - r.leads()
}

// limitAmong returns a gang's limit, less the pods of its stage that count first: those that start ahead, or else
// those of an earlier part.
func (g *plannedGang) limitAmong(all []*plannedGang) int64 {
	if g.limit == 0 {
		return 0
	}
	limit, own := g.limit, slices.Index(all, g)
	for i, other := range all {
		if other.settings.Stage == g.settings.Stage && (g.held && !other.held || g.held == other.held && i < own) {
			limit -= other.size
		}
	}
	return max(limit, 1)
}

// spec returns a gang's PodGroup. Current is the one that exists, or is zero.
func (obs *observed) spec(g *plannedGang, backend gang.Backend, current gang.Spec, pods gangPodCounts) gang.Spec {
	spec, own := gang.Size(g.podSets, g.limit), &obs.owner.scheduling
	switch {
	case current.Min > 0 && current.Min < spec.Min && pods.bound > 0 && pods.bound < int64(spec.Min):
		// A running gang grows only once its new pods are placed. Below its minimum it would get no
		// replacements, or be evicted.
		spec = gang.Size(within(g.podSets, current), int64(current.Min))
	case backend.Traits().FixedMinimum && pods.waiting == 0 && spec.Min < current.Min:
		return current // No pod needs the lower minimum yet, and it would take a new PodGroup.
	case g.succeeded && !backend.Traits().EvictsBelowMinimum && pods.waiting == 0 && spec.Min > largeGang && spec.Min < current.Min && spec.Min > current.Min/2:
		return current // No pod needs the lower minimum yet, and each step would cost a write.
	case g.whole && len(own.MinResources) > 0 && (own.MinAvailable != nil || g.limit == 0 || g.limit >= g.size):
		// They are stated for the kind's own minimum, which is the whole unless it says otherwise.
		spec.Resources = own.MinResources
	}
	if g.settings.NoResources && len(own.MinResources) == 0 || backend.Traits().ResourcesBarPreemption && g.mayPreempt {
		spec.Resources = nil
	}
	// A scheduler may fill in a queue of its own choice.
	spec.Queue = cmp.Or(g.queue, current.Queue, own.Queue)
	if backend.Traits().PriorityOfPods {
		spec.PriorityClass = g.priorityClassOfPods(current, spec.PriorityClass)
	} else {
		spec.PriorityClass = cmp.Or(own.PriorityClass, g.extras.PriorityClass, spec.PriorityClass)
	}
	// Where a new PodGroup has lost its parts, its CRD has no such field.
	if current.Min == 0 || len(current.Parts) > 0 {
		spec.Parts = g.parts(spec, pods)
	}
	maps.DeleteFunc(spec.Roles, func(role string, _ int32) bool { return g.anonymous.Has(role) })
	spec.TimeoutSeconds = cmp.Or(max(ptr.Deref(own.TimeoutSeconds, 0), 0), g.settings.TimeoutSeconds)
	return spec
}

// priorityClassOfPods keeps what a PodGroup has: the API server fills it in or drops it, and it cannot change.
func (g *plannedGang) priorityClassOfPods(current gang.Spec, predicted string) string {
	if current.Min > 0 {
		return current.PriorityClass
	}
	return ptr.Deref(g.livePriorityClass, predicted)
}

// parts has a group placed at once until the gang has started. Later, a pod may have to come alone.
func (g *plannedGang) parts(spec gang.Spec, pods gangPodCounts) (parts []gang.Part) {
	for _, role := range slices.Sorted(maps.Keys(g.extras.Topologies)) {
		size, joins := g.groupSizes[role]
		if pods.bound > 0 || g.left < g.size {
			size = 1
		}
		if joins {
			parts = append(parts, gang.Part{Role: role, Pods: int32(max(min(size, int64(spec.Roles[role])), 1)), Topology: g.extras.Topologies[role]})
		}
	}
	return parts
}

// within caps the pod sets at the minimums of a PodGroup's roles. Where those do not add up to the whole, the
// roles without one share the rest.
func within(podSets []gang.PodSet, current gang.Spec) []gang.PodSet {
	rest := int64(current.Min)
	for _, minimum := range current.Roles {
		rest -= int64(minimum)
	}
	capped, taken := slices.Clone(podSets), map[string]int64{}
	for i := range capped {
		podSet := &capped[i]
		if minimum, stated := current.Roles[podSet.Role]; stated {
			podSet.Pods = min(podSet.Pods, int64(minimum)-taken[podSet.Role])
			taken[podSet.Role] += podSet.Pods
		} else if len(current.Roles) > 0 {
			podSet.Pods = max(min(podSet.Pods, rest), 0)
			rest -= podSet.Pods
		}
	}
	return capped
}

// formerGangs returns the gangs that only pods from before an edit still name. Their replacements join
// other gangs or none, so such a gang counts on nobody.
func (obs *observed) formerGangs(current []*plannedGang) []*plannedGang {
	if !obs.owner.edited {
		return nil
	}
	known := make(map[string]bool, len(current))
	for _, g := range current {
		known[g.name] = true
	}
	former := map[string]*plannedGang{}
	var gangs []*plannedGang
	for _, p := range obs.members {
		if p.gang == "" || known[p.gang] || !p.live() || !obs.owner.roleOf(p.member).named {
			continue
		}
		if former[p.gang] == nil {
			former[p.gang] = &plannedGang{name: p.gang, settings: &plan.Gang{Backend: p.plan.Gang.Backend}, left: 1}
			gangs = append(gangs, former[p.gang])
		}
		former[p.gang].podSets = append(former[p.gang].podSets, gang.PodSet{Role: p.plan.Role})
	}
	return gangs
}
