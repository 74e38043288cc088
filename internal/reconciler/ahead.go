package reconciler

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/gang"
)

const (
	// mostAhead is how many groups of one workload get their PodGroups in one pass, before their pods.
	mostAhead = 256
	// childRetry is how soon a child is read again that does not show all groups yet.
	childRetry = 2 * time.Second
)

// refusesEarlyPods says whether the installed release of a scheduler refuses a pod whose PodGroup does not
// exist yet. No pod can then ask for one, so PodGroups are made ahead of their pods.
func (c clients) refusesEarlyPods(backend gang.Backend) bool {
	sign := backend.Traits().AdmitsEarlyPodsWith
	return !sign.Empty() && !c.facts.Lacks(backend.PodGroupResource()) && c.facts.Lacks(sign)
}

// groupsComeFirst says whether a workload's PodGroups are made ahead of their pods.
func (p *pass) groupsComeFirst(o *owner) bool {
	i := slices.IndexFunc(o.roles, func(r *role) bool { return r.plan.Gang != nil })
	return o.active && i >= 0 && p.refusesEarlyPods(gang.BackendNamed(o.roles[i].plan.Gang.Backend))
}

// awaitsPodGroups says whether a workload that has no pod may be unable to get one.
func (p *pass) awaitsPodGroups(ctx context.Context) bool {
	return slices.ContainsFunc(lookUp[*owner](ctx, p.caches, workloadInformer(p.key.kind, managedSelector), p.key), p.groupsComeFirst)
}

// watchNewKinds starts the watches of kinds that were installed after Muster. Their first pod does that,
// but it may be refused, and a workload that never gets one is stuck.
func (r *reconciler) watchNewKinds(context.Context) {
	r.caches.ensureStanding()
}

// expectedLeaders returns the leaders that a child is to make, and that do not exist. Only its template shows
// the revision that is in the names of their gangs.
func (p *pass) expectedLeaders(ctx context.Context, members []*pod) ([]*pod, error) {
	r := p.owner.roles[0]
	child := p.key.kind.Child(r.controller)
	if !r.sizeOnPods || child == nil || child.Ordinals == nil {
		return nil, nil
	}
	object, err := p.objects.Resource(child.GroupVersionResource()).Namespace(p.key.namespace).Get(ctx, r.controller.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) || err == nil && !p.owner.is(newEntry(object).controller) {
		p.revisit.within(childRetry)
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("get %s %s: %w", r.controller.Kind, r.controller.Name, err)
	}
	first, end := child.Ordinals(object)
	if p.revisit.within(slowestRetry); end-first < r.groups { // No watch reports the child's changes.
		p.revisit.within(childRetry)
	}
	present := sets.New[string]()
	for _, member := range members {
		if member.live() {
			present.Insert(member.Name)
		}
	}
	template := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: p.key.namespace}}
	template.Labels, _, _ = unstructured.NestedStringMap(object.Object, "spec", "template", "metadata", "labels")
	template.Annotations, _, _ = unstructured.NestedStringMap(object.Object, "spec", "template", "metadata", "annotations")
	var leaders []*pod
	for i := first; i < min(end, first+int64(len(present))+mostAhead); i++ {
		if template.Name = object.GetName() + "-" + strconv.FormatInt(i, 10); present.Has(template.Name) {
			continue
		}
		if leader := newPod(p.kinds, template, p.clock.Now()); leader.key == p.key && leader.plan.Gang != nil {
			leader.gang, leader.requests = gang.Name(leader.plan, leader.member), nil
			leaders = append(leaders, leader)
		}
	}
	return leaders, nil
}
