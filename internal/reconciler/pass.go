package reconciler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/steering"
)

// pass is one look at one workload.
type pass struct {
	*reconciler
	key    key
	memory *memory

	// owner is nil if the workload does not exist.
	owner *owner
	// pods holds all that say they belong to the workload.
	pods     []*pod
	existing map[objectID]*object
	revisit  revisit
	// awaitsLeaders says that some groups have no leader, and cannot get one without a PodGroup.
	awaitsLeaders bool
	// refused holds the gangs that wait for the waker.
	refused map[objectID]gangPodCounts
	// steered holds those that need help to find a topology domain.
	steered []steering.Gang
	first   firstPods
}

func (p *pass) run(ctx context.Context) error {
	err := p.maintain(ctx)
	return errors.Join(err, p.releaseHeld(ctx))
}

func (p *pass) maintain(ctx context.Context) error {
	if err := p.caches.await(ctx, podInformer, p.key.namespace); err != nil {
		return err
	}
	p.pods = lookUp[*pod](ctx, p.caches, podInformer, p.key)
	p.readExisting(ctx)
	if len(p.existing) == 0 && !slices.ContainsFunc(p.pods, (*pod).live) && !p.awaitsPodGroups(ctx) {
		return nil
	}
	if err := p.readOwner(ctx); err != nil {
		return err
	}
	if !p.active() {
		return p.apply(ctx, nil)
	}
	obs, err := p.observe(ctx)
	if err != nil {
		return err
	}
	if p.refused = obs.refusedGangs(); len(p.refused) > 0 {
		p.revisit.within(slowestRetry) // A new PriorityClass may give them something to preempt.
	}
	p.first = obs.firstPods()
	p.steered = p.steeredGangs(obs)
	// The PodGroup comes first, so that the scheduler has no reason to refuse a released pod.
	return errors.Join(p.apply(ctx, obs.desiredObjects()), p.liftGates(ctx, obs))
}

func (p *pass) active() bool {
	return p.owner != nil && p.owner.active
}

func (p *pass) readExisting(ctx context.Context) {
	p.existing = map[objectID]*object{}
	for _, made := range dependents {
		for _, o := range lookUp[*object](ctx, p.caches, made.informerSpec, p.key) {
			p.existing[objectID{made, o.Name}] = o
		}
	}
	for id, w := range p.memory.written {
		if wait := w.at.Add(cacheLag).Sub(p.clock.Now()); wait > 0 && w.before == p.version(id) {
			p.revisit.within(wait)
		} else {
			delete(p.memory.written, id)
		}
	}
}

// version returns the version of an object in the cache, or nothing.
func (p *pass) version(id objectID) string {
	if o := p.existing[id]; o != nil {
		return string(o.UID) + "/" + o.ResourceVersion
	}
	return ""
}

func (p *pass) readOwner(ctx context.Context) error {
	workloads := workloadInformer(p.key.kind, managedSelector)
	if err := p.caches.await(ctx, workloads, p.key.namespace); apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	if found := lookUp[*owner](ctx, p.caches, workloads, p.key); len(found) > 0 {
		p.owner = found[0]
		return nil
	}
	// The workload is gone, is newer than the cache, or has lost its label.
	object, err := p.objects.Resource(workloads.resource).Namespace(p.key.namespace).Get(ctx, p.key.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("get the workload: %w", err)
	}
	if o := decodeOwner(p.kinds, p.key.kind, object); o.key == p.key {
		p.owner = o
	}
	if p.active() && len(p.owner.roles) > 0 {
		p.revisit.within(slowestRetry)
	}
	return nil
}

func (p *pass) observe(ctx context.Context) (obs *observed, err error) {
	obs = &observed{
		owner: p.owner, existing: p.existing, now: p.clock.Now(), revisit: &p.revisit, finalPods: map[*corev1.Pod]*predict.Pod{},
		defaults: facts.PodDefaultsIn(p.facts, p.key.namespace, facts.Given{}), fromDrivers: p.facts.DeviceResources(),
		lacks: p.facts.Lacks, groupsFirst: sync.OnceValue(func() bool { return p.groupsComeFirst(p.owner) }),
	}
	if obs.jobs, err = p.readJobs(ctx); err == nil {
		obs.members, err = p.verifyPods(ctx, obs.jobs)
	}
	if err == nil && len(p.owner.roles) > 0 && p.owner.roles[0].sizeOnPods && obs.groupsFirst() {
		obs.expected, err = p.expectedLeaders(ctx, obs.members)
		p.awaitsLeaders = len(obs.expected) > 0
	}
	return obs, err
}

func (p *pass) readJobs(ctx context.Context) ([]*owner, error) {
	if p.owner.progress != nil {
		return []*owner{p.owner}, nil
	}
	i := slices.IndexFunc(p.owner.roles, func(r *role) bool { return r.inJob })
	if i < 0 {
		return nil, nil
	}
	children := workloadInformer(p.key.kind.Child(p.owner.roles[i].controller).Kind, p.key.kind.NameLabel)
	if err := p.caches.await(ctx, children, p.key.namespace); err != nil {
		return nil, err
	}
	jobs := lookUp[*owner](ctx, p.caches, children, p.key)
	return slices.DeleteFunc(jobs, func(job *owner) bool { return !p.owner.is(job.controller) || job.terminating() }), nil
}
