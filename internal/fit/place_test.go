package fit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/testing/domains"
)

func occupancyOf(machines []corev1.Node, running []*corev1.Pod) *Occupancy {
	var tenants []*Tenant
	for _, pod := range running {
		tenants = append(tenants, NewTenant(pod))
	}
	return NewOccupancy(nodes.SummarizeAsIs(machines), tenants, nil)
}

func requestFor(pods []*corev1.Pod) Request {
	r := Request{Needed: len(pods)}
	for _, pod := range pods {
		r.Pods = append(r.Pods, NewApplicant(pod))
	}
	return r
}

func seated(placed Placement) string {
	var names []string
	for _, seat := range placed.Seats {
		if seat.Spare {
			seat.Node += "?"
		}
		names = append(names, seat.Node)
	}
	return strings.Join(names, " ")
}

func TestPlace(t *testing.T) {
	together, exclusive := domains.Group{Name: "new", Pods: 2}, domains.Group{Name: "new", Pods: 2, Exclusive: true}
	urgent, idle := domains.Group{Name: "new", Pods: 2, Exclusive: true, Priority: 9}, domains.Group{Name: "old", Exclusive: true}
	for name, test := range map[string]struct {
		pools            string
		running, waiting []*corev1.Pod
		edit             func(*Request, []corev1.Node)
		want             string
		waived           []string
	}{
		"the domain that is large enough": {pools: "a1 b2", waiting: together.Waiting(), want: "b-0 b-1"},
		"none is":                         {pools: "a1 b1", waiting: together.Waiting()},
		"the tightest":                    {pools: "a3 b2", waiting: together.Waiting(), want: "b-0 b-1"},
		"one that was not tried": {
			pools: "a3 b2", waiting: together.Waiting(), want: "a-0 a-1",
			edit: func(r *Request, _ []corev1.Node) { r.Tried = map[Domain]int{{domains.Key, "b"}: 1} },
		},
		"not a busy one": {pools: "a2 b2", running: domains.Strangers("a-1"), waiting: together.Waiting(), want: "b-0 b-1"},
		"not one with a cordon": {
			pools: "a2 b2", waiting: together.Waiting(), want: "b-0 b-1",
			edit: func(_ *Request, machines []corev1.Node) { machines[0].Spec.Unschedulable = true },
		},
		"beside a group that is not exclusive": {pools: "a3", running: domains.Group{Name: "old"}.On("a-0"), waiting: exclusive.Waiting(), want: "a-1 a-2"},
		"not beside one that is":               {pools: "a3 b4", running: idle.On("a-0"), waiting: exclusive.Waiting(), want: "b-0 b-1"},
		"a domain for each exclusive group": {
			pools: "a1 b4 c2", waiting: slices.Concat(exclusive.Waiting(), domains.Group{Name: "second", Pods: 2, Exclusive: true}.Waiting()), want: "c-0 c-1 b-0 b-1",
		},
		"a choice is taken back": {
			pools: "a3 b4", want: "a-0 a-1 a-2 b-0 b-1 b-2 b-3",
			waiting: slices.Concat(domains.Group{Name: "three", Pods: 3}.Waiting(), together.Waiting(), domains.Group{Name: "second", Pods: 2}.Waiting()),
			edit:    func(r *Request, _ []corev1.Node) { r.Tried = map[Domain]int{{domains.Key, "a"}: 1} },
		},
		"a replacement follows its peers":    {pools: "a1 b3", running: together.On("b-1"), waiting: together.Waiting()[1:], want: "b-0"},
		"and waits for room in their domain": {pools: "a1 b1", running: together.On("b-0"), waiting: together.Waiting()[1:]},
		"the minimum of an elastic gang": {
			pools: "a1 b2", waiting: domains.Group{Name: "new", Pods: 3}.Waiting(), want: "b-0 b-1 b-0?",
			edit: func(r *Request, _ []corev1.Node) { r.Needed = 2 },
		},
		"no eviction unless asked": {pools: "a2", running: idle.On("a-0", "a-1"), waiting: urgent.Waiting()},
		"eviction across nodes needs no waiver": {
			pools: "a3", running: idle.On("a-0"), waiting: urgent.Waiting(), want: "a-1 a-2",
			edit: func(r *Request, _ []corev1.Node) { r.Evict = EvictAnywhere },
		},
		"eviction on nodes needs one on each side": {
			pools: "a2", running: idle.On("a-0", "a-1"), waiting: urgent.Waiting(), edit: evictOnNode, want: "a-0 a-1",
			waived: []string{"new-0 beside old", "new-1 beside old", "old-0 beside new", "old-1 beside new"},
		},
		"the lowest priority is evicted": {
			pools: "a2 b2", running: slices.Concat(domains.Group{Name: "mid", Exclusive: true, Priority: 5}.On("a-0"), idle.On("b-0")),
			waiting: urgent.Waiting(), edit: evictOnNode, want: "b-1 b-0", waived: []string{"new-0 beside old", "new-1 beside old", "old-0 beside new"},
		},
		"an equal priority is not":         {pools: "a2", running: idle.On("a-0", "a-1"), waiting: exclusive.Waiting(), edit: evictOnNode},
		"no waiver leaves the rival whole": {pools: "a3", running: idle.On("a-0"), waiting: urgent.Waiting(), edit: evictOnNode},
		"a replacement passes what is left of the rival": {
			pools: "a3", running: slices.Concat(idle.On("a-0"), urgent.On("a-1")), waiting: urgent.Waiting()[1:], edit: evictOnNode,
			want: "a-2", waived: []string{"new-1 beside old", "old-0 beside new"},
		},
		"pods that never preempt": {
			pools: "a2", running: idle.On("a-0", "a-1"), waiting: urgent.Waiting(),
			edit: func(r *Request, _ []corev1.Node) { r.Evict, r.Pods[0].MayPreempt = EvictOnNode, false },
		},
	} {
		t.Run(name, func(t *testing.T) {
			machines, request := domains.Pools(test.pools), requestFor(test.waiting)
			if test.edit != nil {
				test.edit(&request, machines)
			}
			occupancy := occupancyOf(machines, test.running)
			for range 2 { // A search leaves nothing behind.
				placed, found := occupancy.Place(request)
				if got := seated(placed); got != test.want || found != (got != "") {
					t.Errorf("found is %t, and the nodes are %q, want %q", found, got, test.want)
				}
				var waived []string
				for _, w := range placed.Waivers {
					waived = append(waived, w.Pod.Name+" "+strings.Replace(strings.TrimPrefix(w.Label, "muster.dev/"), "-", " ", 1))
				}
				if diff := cmp.Diff(test.waived, slices.Sorted(slices.Values(waived))); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}

func evictOnNode(r *Request, _ []corev1.Node) { r.Evict = EvictOnNode }

func TestMoreSlicesThanPoolsEndsTheSearch(t *testing.T) {
	var pools []string
	waiting := domains.Group{Name: "extra", Pods: 2, Exclusive: true}.Waiting()
	for letter := 'a'; letter <= 'z'; letter++ {
		pools, waiting = append(pools, string(letter)+"2"), append(waiting, domains.Group{Name: string(letter), Pods: 2, Exclusive: true}.Waiting()...)
	}
	occupancy := occupancyOf(domains.Pools(strings.Join(pools, " ")), nil)
	if _, found := occupancy.Place(requestFor(waiting)); found {
		t.Error("27 slices fit into 26 pools")
	}
	if _, found := occupancy.Place(requestFor(waiting[2:])); !found {
		t.Error("26 slices do not fit")
	}
}

// fitsSomehow tries every way to give each group a pool.
func fitsSomehow(groups, free []int, exclusive bool) bool {
	if len(groups) == 0 {
		return true
	}
	for i := range free {
		left := slices.Clone(free)
		if left[i] -= groups[0]; left[i] < 0 {
			continue
		}
		if exclusive {
			left[i] = 0
		}
		if fitsSomehow(groups[1:], left, exclusive) {
			return true
		}
	}
	return false
}

func TestPlaceAgreesWithAnExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pools, busy []string
		var free []int
		for i, size := range rapid.SliceOfN(rapid.IntRange(1, 5), 1, 4).Draw(t, "pools") {
			taken := rapid.IntRange(0, size).Draw(t, "taken")
			pools, free = append(pools, fmt.Sprintf("%c%d", 'a'+i, size)), append(free, size-taken)
			for node := range taken {
				busy = append(busy, fmt.Sprintf("%c-%d", 'a'+i, node))
			}
		}
		groups, exclusive := rapid.SliceOfN(rapid.IntRange(1, 4), 1, 3).Draw(t, "groups"), rapid.Bool().Draw(t, "exclusive")
		var waiting []*corev1.Pod
		for i, size := range groups {
			waiting = append(waiting, domains.Group{Name: fmt.Sprint("g", i), Pods: size, Exclusive: exclusive}.Waiting()...)
		}

		placed, found := occupancyOf(domains.Pools(strings.Join(pools, " ")), domains.Strangers(busy...)).Place(requestFor(waiting))
		if want := fitsSomehow(groups, free, exclusive); found != want || found && len(placed.Seats) != len(waiting) {
			t.Fatalf("found is %t with %d seats, want %t", found, len(placed.Seats), want)
		}
		used, pairs, shared := sets.New(busy...), sets.New[string](), sets.New[byte]()
		for _, seat := range placed.Seats {
			if used.Has(seat.Node) {
				t.Fatalf("%s has two pods", seat.Node)
			}
			used.Insert(seat.Node)
			pairs.Insert(seat.Pod.Name[:2] + seat.Node[:1])
			shared.Insert(seat.Node[0])
		}
		if found && (len(pairs) != len(groups) || exclusive && len(shared) != len(groups)) {
			t.Fatalf("the groups lie in %v", sets.List(pairs))
		}
	})
}
