package diagnosis

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/fit"
)

// NeedsTenants says, once the nodes and the PodGroups are known, whether Tenants is worth reading: the scheduler
// has refused pods that must share a domain.
func (snapshot *Snapshot) NeedsTenants() bool {
	if !snapshot.Nodes.Read {
		return false
	}
	s := newSubject(snapshot)
	return s.state == StatePending && s.nodes() != nil && slices.ContainsFunc(s.in(PodUnscheduled), func(p *pod) bool {
		return len(affinityTerms(p)) > 0 && s.schedulerMessage(p) != ""
	})
}

// passedOver finds a domain that has room for a gang now, which its scheduler does not try.
func (s *subject) passedOver(g *gangState) *Cause {
	if !s.Tenants.Read || s.nodes() == nil || g.podGroup == nil || g.short() || g.queued() {
		return nil
	}
	waiting := g.in(PodUnscheduled)
	request := fit.Request{Needed: int(g.podGroup.MinMember-g.present()) + len(waiting)}
	for _, p := range waiting {
		request.Pods = append(request.Pods, fit.NewApplicant(p.Pod))
	}
	if request.Needed < 1 || !slices.ContainsFunc(waiting, func(p *pod) bool { return len(affinityTerms(p)) > 0 }) {
		return nil
	}
	placed, found := fit.NewOccupancy(s.nodes(), s.tenants(), s.DeviceResources.Items).Place(request)
	if !found || len(placed.Domains) == 0 {
		return nil
	}
	var names []string
	for _, d := range placed.Domains {
		names = append(names, d.String())
	}
	cause := &Cause{
		ID: "domain-passed-over", Summary: "There is room for the gang in a domain that the scheduler does not try",
		Evidence: quote("Free now", someOf(names)),
		Remedy:   "Waiting for room will not help. Add a nodeSelector for such a domain, or use the scheduler's own topology settings.",
	}
	switch event := s.latestEvent(s.w.Meta.UID, "DomainNominated"); {
	case event != nil:
		cause.Evidence = append(cause.Evidence, quote("Muster", event.Message)...)
		cause.Remedy = "If this lasts, the scheduler refuses those nodes for another reason, such as a volume, a host port or a full queue."
	case waiting[0].Labels[api.LabelManaged] == "true":
		cause.Remedy = "Muster sends the gang there within seconds. If it does not, check that it runs, and read the workload's events."
	}
	return cause
}

// tenants takes the workload's own pods from the snapshot, which may be newer than the list of all.
func (s *subject) tenants() (tenants []*fit.Tenant) {
	own := sets.New[types.UID]()
	for _, p := range s.history {
		if own.Insert(p.UID); p.Spec.NodeName != "" && p.Status.Phase != corev1.PodSucceeded && p.Status.Phase != corev1.PodFailed {
			tenants = append(tenants, fit.NewTenant(p.Pod))
		}
	}
	return append(tenants, filter(s.Tenants.Items, func(t *fit.Tenant) bool { return !own.Has(t.UID) })...)
}
