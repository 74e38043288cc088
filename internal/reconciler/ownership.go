package reconciler

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

var (
	podKind         = corev1.SchemeGroupVersion.WithKind("Pod").GroupKind()
	statefulSetKind = appsv1.SchemeGroupVersion.WithKind("StatefulSet").GroupKind()
	statefulSets    = appsv1.SchemeGroupVersion.WithResource("statefulsets")
)

// link is an object between a pod and its workload.
type link struct {
	// gone is final, since a UID never comes back.
	gone       bool
	controller metav1.OwnerReference
	// A StatefulSet's ordinals are those from first up to, and without, end.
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
	switch {
	case refersTo(p.controller, v.key.kind.GroupKind()):
		return v.owner.is(p.controller), nil
	case refersTo(p.controller, jobKind.GroupKind()):
		if v.jobs[p.controller.UID] != nil {
			return true, nil
		}
		return v.follow(ctx, p, jobKind.GroupVersionResource(), func(job *link) bool { return v.owner.is(job.controller) })
	case refersTo(p.controller, statefulSetKind):
		verified, err := v.follow(ctx, p, statefulSets, func(set *link) bool { return set.has(p) && v.controls(set, p) })
		if verified && p.member.Index == 0 {
			v.leaders[p.UID] = p
		}
		return verified, err
	}
	return false, nil
}

// hasPlace says whether the live workload has a place for a pod such as p.
func (o *owner) hasPlace(r *role, p *pod) bool {
	kind, m := o.key.kind, p.member
	if p.plan.Kind != r.plan.Kind || r.named && p.Name != kind.Hostname(m, m.Role, m.Replica, m.Index) {
		return false
	}
	if kind.DescribesPods {
		return true // In a rollout there are groups of other revisions, and more of them. The StatefulSets know which.
	}
	return m.Attempt == r.first.Attempt && m.Replica < r.groups && (!r.named || m.Index >= r.first.Index && m.Index < r.first.Index+r.pods)
}

// controls says whether a leader's StatefulSet belongs to the workload, or a follower's to its leader.
func (v *verifier) controls(set *link, p *pod) bool {
	if p.member.Index == 0 {
		return v.owner.is(set.controller)
	}
	leader := v.leaders[set.controller.UID]
	return leader != nil && leader.Name == p.member.Group && refersTo(set.controller, podKind)
}

// has says whether the pod has the name of one of a StatefulSet's pods.
func (l *link) has(p *pod) bool {
	suffix, found := strings.CutPrefix(p.Name, p.controller.Name+"-")
	ordinal, err := strconv.ParseInt(suffix, 10, 32)
	return found && err == nil && ordinal >= l.first && ordinal < l.end
}

// follow says whether the pod's controller exists and fits.
func (v *verifier) follow(ctx context.Context, p *pod, resource schema.GroupVersionResource, fits func(*link) bool) (bool, error) {
	l := v.memory.links[p.controller]
	if l == nil || !l.gone && !fits(l) && p.live() && l.fetched.Before(p.seen) {
		var err error
		if l, err = v.fetch(ctx, resource, p.controller); err != nil {
			return false, err
		}
		v.memory.links[p.controller] = l
	}
	v.used[p.controller] = l
	return !l.gone && fits(l), nil
}

func (v *verifier) fetch(ctx context.Context, resource schema.GroupVersionResource, ref metav1.OwnerReference) (*link, error) {
	l := &link{fetched: v.clock.Now()}
	object, err := v.objects.Resource(resource).Namespace(v.key.namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if l.gone = apierrors.IsNotFound(err) || err == nil && object.GetUID() != ref.UID; l.gone {
		return l, nil
	} else if err != nil {
		return nil, fmt.Errorf("get %s %s: %w", ref.Kind, ref.Name, err)
	}
	replicas, _, _ := unstructured.NestedInt64(object.Object, "spec", "replicas")
	l.first, _, _ = unstructured.NestedInt64(object.Object, "spec", "ordinals", "start")
	l.end, l.controller = l.first+replicas, newEntry(object).controller
	return l, nil
}

func refersTo(ref metav1.OwnerReference, kind schema.GroupKind) bool {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind() == kind
}
