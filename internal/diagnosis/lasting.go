package diagnosis

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload/intent"
)

// slowPull matches the failures of a pull that the next try may not meet.
var slowPull = regexp.MustCompile(`(?i)RegistryUnavailable|toomanyrequests|too many requests|rate limit|QPS exceeded|quota exceeded|` +
	`deadline exceeded|context canceled|timeout|timed out|connection (reset|refused)|unexpected EOF|Service Unavailable|Bad Gateway|Internal Server Error`)

// lasts says that waiting will not mend a cause. It errs on the side of no, and so is false for a cause that it does not know.
func (s *subject) lasts(cause *Cause) bool {
	switch cause.ID {
	case "missing-secret", "missing-config-map", "claim-missing", "missing-service-account", "pod-security", "admission-denied":
		return true
	case invalidSpec:
		return slices.ContainsFunc(s.refusals(), rejectsSpec)
	case "image-pull", "container-setup":
		return slices.ContainsFunc(s.podsOf(cause), s.failsForGood)
	case crashLoop, outOfMemory:
		// It may only lack the peers that have yet to start.
		unstarted := slices.ContainsFunc(s.pods, func(p *pod) bool { return p.live() && p.Status.Phase == corev1.PodPending && p.failure() == nil })
		return cause.ID == outOfMemory || !unstarted && len(s.short()) == 0
	case "quota":
		return s.together() && s.outgrowsQuota()
	case "no-node-selector", "no-node-taint", "no-node-large-enough", "no-node-resources", "no-node-topology", "gang-no-room":
		return s.nodesAreFinal() && s.outgrowsNodes(s.podsOf(cause))
	}
	return false
}

// failsForGood also asks the events, since a container that backs off may not say from what.
func (s *subject) failsForGood(p *pod) bool {
	blocked := p.blockedContainer()
	if blocked == nil || slowPull.MatchString(blocked.State.Waiting.Reason+" "+blocked.State.Waiting.Message) {
		return false
	}
	const generic = "Error: "
	for _, event := range s.events[p.UID] {
		if event.Reason == "Failed" && event.Message != generic+"ErrImagePull" && event.Message != generic+"ImagePullBackOff" {
			return !slowPull.MatchString(event.Message)
		}
	}
	return true
}

// outgrowsQuota says that the pods which are due would not fit a quota even if they had it to themselves.
func (s *subject) outgrowsQuota() bool {
	predicted := predict.Of(s.w, s.Defaults)
	return slices.ContainsFunc(s.Quotas.Items, func(quota corev1.ResourceQuota) bool {
		total := corev1.ResourceList{}
		for _, role := range s.w.Roles {
			var pods int64
			for _, set := range s.podSets(func(set *podSet) bool { return set.role == role && set.awaits == "" }) {
				pods += set.missing + int64(len(filter(set.pods, (*pod).live)))
			}
			if pods == 0 {
				continue
			}
			for name, each := range fit.Charge(&quota, predicted.FinalPod(role)) {
				sum := each.DeepCopy()
				sum.Mul(pods)
				sum.Add(total[name])
				total[name] = sum
			}
		}
		return len(overdrawn(&corev1.ResourceQuotaStatus{Hard: quota.Status.Hard}, total)) > 0
	})
}

// outgrowsNodes says that some of the pods would find no room even if all nodes were empty and well.
func (s *subject) outgrowsNodes(pods []*pod) bool {
	trimmed := make([]*nodes.Node, len(s.Nodes.Items))
	for i := range s.Nodes.Items {
		trimmed[i] = nodes.Trim(&s.Nodes.Items[i])
	}
	summary := nodes.Summarize(trimmed)
	if summary == nil {
		return false
	}
	together := s.together()
	for _, ofRole := range partition(pods, func(p *pod) string { return p.role.Name }) {
		p := ofRole[0]
		placed, alike := fit.OnNodes(p.Pod, summary, s.DeviceResources.Items), []*pod{p}
		if together {
			alike = s.competitors(p)
		}
		if need := placed.Need(float64(len(alike))); summary.Room(need) < need.Pods {
			return true
		}
		need := placed.Need(float64(len(filter(alike, func(other *pod) bool { return other.member.Group == p.member.Group }))))
		if s.outgrowsDomains(p, summary, need) {
			return true
		}
	}
	return false
}

// outgrowsDomains says that no domain that is open to a pod's group would hold the part of it that is like the pod.
func (s *subject) outgrowsDomains(p *pod, summary *nodes.Summary, need nodes.Need) bool {
	terms := affinityTerms(p)
	if len(terms) == 0 || terms[0].TopologyKey != s.askedTopology(p) {
		return false
	}
	key := terms[0].TopologyKey
	if value, tied := s.peersDomain(p, terms[0]); tied {
		need.Among = need.Among.Intersection(summary.Matching(&corev1.PodSpec{NodeSelector: map[string]string{key: value}}))
	}
	return summary.DomainRoom(key, need) < need.Pods
}

// competitors returns the live pods that compete with one, itself included.
func (s *subject) competitors(p *pod) []*pod {
	return filter(s.pods, func(other *pod) bool { return other.live() && other.competesWith(p) })
}

// competesWith says that two pods are of one size, and are open to the same nodes.
func (p *pod) competesWith(other *pod) bool {
	if !maps.Equal(p.Spec.NodeSelector, other.Spec.NodeSelector) {
		return false
	}
	a, b := &p.role.Template.Spec, &other.role.Template.Spec
	return p.role == other.role || equality.Semantic.DeepEqual(a.Affinity, b.Affinity) && equality.Semantic.DeepEqual(a.Tolerations, b.Tolerations) &&
		maps.Equal(fit.OnNodes(p.Pod, nil, nil).Size, fit.OnNodes(other.Pod, nil, nil).Size)
}

// askedTopology returns the node label within one value of which the pod's whole group must lie, if any.
func (s *subject) askedTopology(p *pod) string {
	in, _ := intent.Parse(s.w)
	return cmp.Or(p.role.Group.OwnPlacement, in.ExclusiveTopology, in.SameTopology)
}

func isBooting(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key != corev1.TaintNodeUnschedulable && nodes.Passes(taint.Key)
	})
}
