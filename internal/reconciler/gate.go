package reconciler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
)

const (
	// parallelReleases is how many pods are patched at a time.
	parallelReleases = 16
	// labelRetry is how often a node that lacks a label is read again.
	labelRetry = 10 * time.Second
)

// gatedGroup is a group in which some pods wait for the leader.
type gatedGroup struct {
	name    string
	waiting []*pod
	// topologyKeys are the node labels in which the pods are to agree with their leader.
	topologyKeys []string
	// started says that the leader is Ready or has succeeded, and failed that it never will be.
	started, failed bool
	// node is the leader's or, if its pod is gone, that of a pod which was released earlier.
	node string
}

// gatedGroups returns the groups that have gated pods.
func (obs *observed) gatedGroups() map[incarnation]*gatedGroup {
	groups := map[incarnation]*gatedGroup{}
	for _, p := range obs.members {
		if !p.gated || !p.live() {
			continue
		}
		if gating := obs.gatingPlan(p); gating != nil {
			at := incarnationOf(p.member)
			if groups[at] == nil {
				keys := slices.DeleteFunc([]string{gating.SameTopology, gating.ExclusiveTopology}, func(key string) bool { return key == "" })
				groups[at] = &gatedGroup{name: at.group, topologyKeys: keys}
			}
			groups[at].waiting = append(groups[at].waiting, p)
		}
	}
	for _, p := range obs.members {
		if g := groups[incarnationOf(p.member)]; g != nil {
			g.observe(p, obs.owner.roleOf(p.member).plan.Rank(p.member) == 0)
		}
	}
	for _, job := range obs.jobs {
		if r := job.roles[0]; r.leads() > 0 && groups[incarnationOf(r.first)] != nil {
			g := groups[incarnationOf(r.first)]
			g.started, g.failed = g.started || job.progress.LeaderSucceeded, job.progress.LeaderFailed
		}
	}
	return groups
}

// gatingPlan returns the plan that has gated a pod: the live one, or one from before an edit. It is nil
// for a gate that the workload never asked for.
func (obs *observed) gatingPlan(p *pod) *plan.Plan {
	switch r := obs.owner.roleOf(p.member); {
	case r.plan.Gate:
		return r.plan
	case r.named && obs.owner.edited:
		return p.plan
	}
	return nil
}

func (g *gatedGroup) observe(p *pod, leader bool) {
	switch {
	case leader && (p.succeeded || p.ready && p.live()):
		g.started, g.node = true, p.node
	case !leader && !g.started && g.node == "" && !p.failed:
		g.node = p.node
	}
}

// liftGates releases the pods whose leader has started.
func (p *pass) liftGates(ctx context.Context, obs *observed) error {
	var failures []error
	released := sets.New[types.UID]()
	for _, g := range obs.gatedGroups() {
		g.waiting = slices.DeleteFunc(g.waiting, func(waiting *pod) bool {
			if p.memory.released.Has(waiting.UID) {
				released.Insert(waiting.UID)
			}
			return released.Has(waiting.UID)
		})
		switch {
		case len(g.waiting) == 0 || len(failures) >= mostFailures:
		case g.started:
			if err := p.release(ctx, g, released); err != nil {
				failures = append(failures, err)
			}
		case g.failed:
			p.tell(g, corev1.EventTypeWarning, "LeaderFailed", "The leader of %s has failed for good, so the pods that wait for it will not start", g.name)
		}
	}
	p.memory.released = released
	return errors.Join(failures...)
}

func (p *pass) release(ctx context.Context, g *gatedGroup, released sets.Set[types.UID]) error {
	domain, known, err := p.domainOf(ctx, g)
	if !known {
		return err
	}
	var patches errgroup.Group
	patches.SetLimit(parallelReleases)
	results := make([]error, len(g.waiting))
	for i, waiting := range g.waiting {
		pins := p.pins(g, waiting, domain)
		patches.Go(func() error {
			results[i] = p.ungate(ctx, waiting, pins)
			return results[i]
		})
	}
	err = patches.Wait()
	for i, waiting := range g.waiting {
		if results[i] == nil {
			released.Insert(waiting.UID)
		}
	}
	if err != nil {
		p.tell(g, corev1.EventTypeWarning, "FailedUpdate", "Cannot %v", err)
		return err
	}
	p.tell(g, corev1.EventTypeNormal, "LeaderReady", "The leader of %s has started; pods released: %d", g.name, len(g.waiting))
	return nil
}

// domainOf returns the labels that pin a group. Where no node is left to tell, the pods' affinity keeps
// them together.
func (p *pass) domainOf(ctx context.Context, g *gatedGroup) (domain map[string]string, known bool, err error) {
	if len(g.topologyKeys) == 0 || g.node == "" {
		return nil, true, nil
	}
	node := metadataOf("Node")
	if err := p.direct.Get(ctx, client.ObjectKey{Name: g.node}, node); apierrors.IsNotFound(err) {
		return nil, true, nil
	} else if err != nil {
		return nil, false, fmt.Errorf("get node %s: %w", g.node, err)
	}
	domain = map[string]string{}
	for _, key := range g.topologyKeys {
		value, found := node.Labels[key]
		if !found {
			p.tell(g, corev1.EventTypeWarning, "TopologyLabelMissing", "The leader of %s is on node %s, which has no label %s; the other pods wait until it has", g.name, g.node, key)
			p.revisit.within(labelRetry)
			return nil, false, nil
		}
		domain[key] = value
	}
	return domain, true, nil
}

// pins returns what a pod's node selector lacks of the domain. A value that it has cannot be changed.
func (p *pass) pins(g *gatedGroup, waiting *pod, domain map[string]string) map[string]string {
	pins := map[string]string{}
	for key, value := range domain {
		if own, found := waiting.nodeSelector[key]; !found {
			pins[key] = value
		} else if own != value {
			p.tell(g, corev1.EventTypeWarning, "TopologyConflict", "Pod %s selects nodes with %s=%s, but its leader is on one with %s", waiting.Name, key, own, value)
		}
	}
	return pins
}

// ungateSpec is a strategic merge patch, which leaves the gates of others alone.
type ungateSpec struct {
	NodeSelector    map[string]string `json:"nodeSelector,omitempty"`
	SchedulingGates []gateDirective   `json:"schedulingGates"`
}

type gateDirective struct {
	Name  string `json:"name"`
	Patch string `json:"$patch"`
}

// ungate pins and releases in one write, since only a gated pod's node selector can change.
func (p *pass) ungate(ctx context.Context, waiting *pod, pins map[string]string) error {
	body := jsondoc.Marshal(patchBody[ungateSpec]{
		Metadata: metav1.ObjectMeta{UID: waiting.UID},
		Spec:     ungateSpec{NodeSelector: pins, SchedulingGates: []gateDirective{{Name: api.GateLeaderReady, Patch: "delete"}}},
	})
	_, err := p.builtin.CoreV1().Pods(waiting.Namespace).Patch(ctx, waiting.Name, types.StrategicMergePatchType, body, metav1.PatchOptions{FieldManager: controllerName})
	if apierrors.IsNotFound(err) {
		return nil
	}
	gatesLifted.WithLabelValues(resultOf(err)).Inc()
	if err != nil {
		return fmt.Errorf("lift the gate of pod %s: %w", waiting.Name, err)
	}
	return nil
}

// tell puts an Event about a group on the workload.
func (p *pass) tell(g *gatedGroup, eventType, reason, format string, args ...any) {
	p.announce(p.refer(podKind.GroupVersionKind, g.waiting[0].Name), eventType, reason, updating.verb, fmt.Sprintf(format, args...))
}
