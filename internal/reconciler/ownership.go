package reconciler

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/muster-dev/muster/workload"
)

var podKind = workload.Kind{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Pod")}

// link is an object between a pod and its workload.
type link struct {
	// gone is final, since a UID never comes back.
	gone       bool
	controller metav1.OwnerReference
	// Its pods' ordinals, if they have any, are those from first up to, and without, end.
	first, end int64
	fetched    time.Time
}

// verifier tells a workload's own pods from those that only say so. It asks the API server once about
// each link, and again only when a pod that has changed since then does not fit.
type verifier struct {
	*pass
	jobs map[types.UID]*owner
	// leaders holds the verified pods that other pods can belong to.
	leaders map[types.UID]*pod
	// used holds the links that are worth remembering for the next pass.
	used map[metav1.OwnerReference]*link
}

// verifyPods returns the pods that the workload's controller made, in the order of their indexes.
func (p *pass) verifyPods(ctx context.Context, jobs []*owner) (members []*pod, err error) {
	v := verifier{pass: p, jobs: map[types.UID]*owner{}, leaders: map[types.UID]*pod{}, used: map[metav1.OwnerReference]*link{}}
	for _, job := range jobs {
		v.jobs[job.UID] = job
	}
	slices.SortFunc(p.pods, func(a, b *pod) int {
		return cmp.Or(cmp.Compare(a.member.Index, b.member.Index), strings.Compare(a.Name, b.Name))
	})
	for _, candidate := range p.pods {
		verified, err := v.verify(ctx, candidate)
		if err != nil {
			return nil, err
		}
		if verified {
			members = append(members, candidate)
		}
	}
	p.memory.links = v.used
	return members, nil
}

func (v *verifier) verify(ctx context.Context, p *pod) (bool, error) {
	r := v.owner.roleOf(p.member)
	if r == nil || !v.owner.hasPlace(r, p) || p.controller.Kind != r.controller.Kind {
		return false, nil
	}
	child := v.key.kind.Child(p.controller)
	if child == nil || v.jobs[p.controller.UID] != nil {
		return child != nil || v.owner.is(p.controller), nil
	}
	verified, err := v.follow(ctx, p, child)
	if verified && child.UnderLeader && p.member.Index == 0 {
		v.leaders[p.UID] = p
	}
	return verified, err
}

// hasPlace says whether the live workload has a place for a pod such as p.
func (o *owner) hasPlace(r *role, p *pod) bool {
	kind, m := o.key.kind, p.member
	if p.plan.Kind != r.plan.Kind || r.named && p.Name != kind.Hostname(m, m.Role, m.Replica, m.Index) {
		return false
	}
	if r.sizeOnPods {
		return true // In a rollout there are groups of other revisions, and more of them. The children know which.
	}
	return m.Attempt == r.first.Attempt && (r.sparse || m.Replica < r.groups) && (!r.named || m.Index >= r.first.Index && m.Index < r.first.Index+r.pods)
}

// fits says whether a child has a place for a pod, and belongs to the workload or, for a follower, to its leader.
func (v *verifier) fits(child *workload.Child, l *link, p *pod) bool {
	if child.Ordinals != nil && !l.has(p) {
		return false
	}
	if !child.UnderLeader || p.member.Index == 0 {
		return v.owner.is(l.controller)
	}
	leader := v.leaders[l.controller.UID]
	return leader != nil && leader.Name == p.member.Group && podKind.Is(l.controller)
}

// has says whether the pod has the name of one of the link's pods.
func (l *link) has(p *pod) bool {
	suffix, found := strings.CutPrefix(p.Name, p.controller.Name+"-")
	ordinal, err := strconv.ParseInt(suffix, 10, 32)
	return found && err == nil && ordinal >= l.first && ordinal < l.end
}

// follow says whether the pod's controller exists and fits.
func (v *verifier) follow(ctx context.Context, p *pod, child *workload.Child) (bool, error) {
	l := v.memory.links[p.controller]
	if l == nil || !l.gone && !v.fits(child, l, p) && p.live() && l.fetched.Before(p.seen) {
		var err error
		if l, err = v.fetch(ctx, child, p.controller); err != nil {
			return false, err
		}
		v.memory.links[p.controller] = l
	}
	v.used[p.controller] = l
	return !l.gone && v.fits(child, l, p), nil
}

func (v *verifier) fetch(ctx context.Context, child *workload.Child, ref metav1.OwnerReference) (*link, error) {
	l := &link{fetched: v.clock.Now()}
	object, err := v.objects.Resource(child.GroupVersionResource()).Namespace(v.key.namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if l.gone = apierrors.IsNotFound(err) || err == nil && object.GetUID() != ref.UID; l.gone {
		return l, nil
	} else if err != nil {
		return nil, fmt.Errorf("get %s %s: %w", ref.Kind, ref.Name, err)
	}
	if l.controller = newEntry(object).controller; child.Ordinals != nil {
		l.first, l.end = child.Ordinals(object)
	}
	return l, nil
}
