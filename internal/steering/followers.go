package steering

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/fit"
)

// Followers are the pods of one role that will need room beside the first pod of their group, which starts without them.
type Followers struct {
	First types.UID
	// Node is that of the first pod, once it has one.
	Node string
	// Like is a pod of the role, from any group.
	Like *fit.Applicant
	Pods int
}

// Expect replaces the followers of a workload.
func (s *Steerer) Expect(workload string, followers []Followers) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(followers) == 0 {
		delete(s.expected, workload)
	} else {
		s.expected[workload] = followers
	}
}

func (s *Steerer) followersByFirst() map[types.UID][]Followers {
	s.mu.Lock()
	defer s.mu.Unlock()
	byFirst := map[types.UID][]Followers{}
	for _, followers := range s.expected {
		for _, f := range followers {
			byFirst[f.First] = append(byFirst[f.First], f)
		}
	}
	return byFirst
}

func (r *round) followersOf(first *fit.Tenant) (pods []*fit.Applicant) {
	for _, f := range r.followers[first.UID] {
		pods = append(pods, f.Like.Following(first, f.Pods)...)
	}
	return pods
}

// chooseAhead is for gangs with followers. Room for pods that may never come is kept only from each other, so they choose last.
func (r *round) chooseAhead(ctx context.Context, choosing, all []*course) {
	if len(choosing) == 0 {
		return
	}
	for uid, followers := range r.followers {
		node := followers[0].Node
		if i := slices.IndexFunc(r.occupancy.On(node), func(t *fit.Tenant) bool { return t.UID == uid }); i >= 0 {
			first := r.occupancy.On(node)[i]
			r.occupancy.Expect(first, node, r.followersOf(first))
		}
	}
	for _, c := range all {
		if !slices.Contains(choosing, c) {
			r.expect(c)
		}
	}
	for _, c := range choosing {
		r.report(ctx, c, r.choose(ctx, c))
		r.expect(c)
	}
}

func (r *round) expect(c *course) {
	for _, seat := range c.seats {
		if r.waiting[seat.Pod.UID] != nil {
			r.occupancy.Expect(seat.Pod.Tenant, seat.Node, r.followersOf(seat.Pod.Tenant))
		}
	}
}

// release lets held pods go, with a nomination or without. One that has no seat in the try under way must follow those that have.
func (r *round) release(ctx context.Context, c *course) error {
	var failures []error
	for _, p := range c.pods {
		if p.held && (c.seats == nil || slices.ContainsFunc(c.seats, func(seat fit.Seat) bool { return seat.Pod.UID == p.tenant.UID })) {
			failures = append(failures, Release(ctx, r.Builtin, types.NamespacedName{Namespace: p.Namespace, Name: p.Name}))
		}
	}
	return errors.Join(failures...)
}

var domainGate = corev1.PodSchedulingGate{Name: api.GateDomain}

// Release lifts the gate at which a pod waits for its domain, and leaves the gates of others alone.
func Release(ctx context.Context, builtin kubernetes.Interface, pod types.NamespacedName) error {
	const body = `{"spec":{"schedulingGates":[{"name":"` + api.GateDomain + `","$patch":"delete"}]}}`
	_, err := builtin.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.StrategicMergePatchType, []byte(body), patchOptions)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("lift the gate of pod %s: %w", pod.Name, err)
	}
	return nil
}
