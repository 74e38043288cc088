package reconciler

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// observed is all that decides which objects an active workload needs. What follows from it is pure.
type observed struct {
	owner *owner
	// members are the workload's own pods, in the order of their indexes.
	members []*pod
	// expected holds the leaders that cannot be created before their PodGroups.
	expected []*pod
	// jobs holds what knows the progress of the groups: the workload itself, or its children.
	jobs     []*owner
	existing map[objectID]*object
	defaults facts.PodDefaults
	// fromDrivers are the resources that no node lists, so that a gang which stated them would never fit.
	fromDrivers []corev1.ResourceName
	finalPods   map[*corev1.Pod]*predict.Pod
	// lacks and groupsFirst may ask the API server. The latter says that PodGroups must exist before their pods.
	lacks       func(schema.GroupVersionResource) bool
	groupsFirst func() bool
	backends    map[string]gang.Backend
	now         time.Time
	revisit     *revisit
}

// desired is an object that the live workload calls for.
type desired struct {
	spec json.RawMessage
	// needed says that a live pod names the object. Otherwise it is kept up to date, but not created.
	needed bool
	extras gang.Extras
}

// revisit is how soon a workload needs another pass even if nothing changes. Zero means never.
type revisit time.Duration

func (r *revisit) within(wait time.Duration) {
	if wait > 0 && (*r == 0 || revisit(wait) < *r) {
		*r = revisit(wait)
	}
}

// Preview shows what the reconciler creates for a workload. It keeps only as much of each pod as the reconciler does.
type Preview struct {
	observed
	kinds *workload.Registry
	// held is that of the child which holds some of the roles, if there is one.
	held *Preview
}

// NewPreview starts with no pods.
func NewPreview(w *predict.Workload) *Preview {
	own, child := newOwner(w).divide(w.Kind)
	preview := newPreview(w, own)
	if child != nil {
		preview.held = newPreview(w, child)
	}
	return preview
}

func newPreview(w *predict.Workload, o *owner) *Preview {
	obs := observed{owner: o, defaults: w.Defaults, finalPods: map[*corev1.Pod]*predict.Pod{}, revisit: new(revisit)}
	obs.lacks, obs.groupsFirst = w.Lacks, func() bool { return false }
	if obs.owner.UID == "" || obs.owner.key.kind != w.Kind {
		obs.owner.UID = names.PlaceholderUID
	}
	return &Preview{observed: obs, kinds: w.Kinds}
}

// Add takes one of the workload's admitted pods.
func (v *Preview) Add(source *corev1.Pod) {
	if p := newPod(v.kinds, source, time.Time{}); p.key.kind != nil && v.owner.roleOf(p.member) != nil {
		v.members = append(v.members, p)
	} else if v.held != nil {
		v.held.Add(source)
	}
}

// Objects returns what those pods need.
func (v *Preview) Objects() []client.Object {
	slices.SortStableFunc(v.members, func(a, b *pod) int { return cmp.Compare(a.member.Index, b.member.Index) })

	var objects []client.Object
	if v.held != nil {
		objects = v.held.Objects()
	}
	wanted := v.desiredObjects()
	for _, id := range slices.SortedFunc(maps.Keys(wanted), func(a, b objectID) int {
		return cmp.Or(strings.Compare(a.dependent.kind, b.dependent.kind), strings.Compare(a.name, b.name))
	}) {
		if wanted[id].needed {
			objects = append(objects, id.build(v.owner, wanted[id]))
		}
	}
	return objects
}

func (obs *observed) desiredObjects() map[objectID]desired {
	wanted := map[objectID]desired{}
	obs.addGangs(wanted)
	obs.addServices(wanted)
	return wanted
}

func (obs *observed) addGangs(wanted map[objectID]desired) {
	var gangs []*plannedGang
	for _, sc := range obs.scopes() {
		gangs = append(gangs, obs.gangsOf(sc)...)
	}
	present := obs.podCountsByGang()
	for _, g := range slices.Concat(gangs, obs.formerGangs(gangs)) {
		pods := present[g.name]
		needed := pods != gangPodCounts{}
		if g.left == 0 && !needed {
			continue
		}
		backend := obs.backend(g.settings.Backend)
		id := objectID{podGroups[backend], g.name}
		var current gang.Spec
		if o := obs.existing[id]; o != nil && o.controller.UID == obs.owner.UID {
			current = o.gang
		}
		spec := obs.spec(g, backend, current, pods)
		ahead := !needed && (current.Min == 0 || len(current.Resources) == 0) && obs.groupsFirst()
		if ahead && (g.held || g.waits) {
			spec.Resources = nil // They would be kept from the pods that this gang waits for.
		}
		wanted[id] = desired{spec: backend.EncodeSpec(spec), needed: needed || ahead, extras: g.extras}
		if g.settings.Budget {
			wanted[objectID{budgets, g.name}] = desired{spec: budgetSpec(g.name, g.size), needed: needed}
		}
	}
}

// backend returns a back end in the version that the cluster serves.
func (obs *observed) backend(name string) gang.Backend {
	if obs.backends[name] != nil {
		return obs.backends[name]
	}
	backend := gang.BackendNamed(name)
	if versions := gang.Versions(backend); len(versions) > 1 {
		made := slices.Collect(maps.Keys(obs.existing))
		if i := slices.IndexFunc(versions, func(version gang.Backend) bool {
			return slices.ContainsFunc(made, func(id objectID) bool { return id.dependent == podGroups[version] })
		}); i >= 0 {
			backend = versions[i]
		} else {
			backend, _ = gang.Served(backend, obs.lacks)
		}
	}
	if obs.backends == nil {
		obs.backends = map[string]gang.Backend{}
	}
	obs.backends[name] = backend
	return backend
}

func (obs *observed) podCountsByGang() map[string]gangPodCounts {
	present := map[string]gangPodCounts{}
	for _, p := range obs.members {
		if !p.live() {
			continue
		}
		pods := present[p.gang]
		if p.node != "" {
			pods.bound++
		} else {
			pods.waiting++
		}
		present[p.gang] = pods
	}
	return present
}

func (obs *observed) addServices(wanted map[objectID]desired) {
	for _, r := range obs.owner.roles {
		if r.plan.Address == plan.AddressService && r.groups > 0 {
			wanted[objectID{services, r.plan.Service(r.first)}] = desired{spec: serviceSpec(r.plan.Group(obs.owner.Namespace, r.first))}
		}
	}
	for _, p := range obs.members {
		id, live := objectID{services, p.service}, obs.owner.roleOf(p.member).plan
		if p.service != "" && p.live() && !wanted[id].needed && live.Address == plan.AddressService {
			wanted[id] = desired{spec: serviceSpec(live.Group(obs.owner.Namespace, p.member)), needed: true}
		}
	}
}
