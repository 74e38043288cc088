package diagnosis

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/intent"
)

func (s *subject) groups() []Group {
	nodeLabels := make(map[string]map[string]string, len(s.Nodes.Items))
	for i := range s.Nodes.Items {
		nodeLabels[s.Nodes.Items[i].Name] = s.Nodes.Items[i].Labels
	}
	groups := make([]Group, len(s.replicas))
	for i, r := range s.replicas {
		g := Group{Name: r.name, Size: r.size(), Ranked: r.ranked(), Pods: []Pod{}}
		key, domains := cmp.Or(s.topologyKey(r), corev1.LabelTopologyZone), sets.New[string]()
		for _, p := range r.pods() {
			g.Pods = append(g.Pods, p.report())
			if p.Spec.NodeName != "" {
				// From Kubernetes 1.35 a bound pod shows its zone, even to a user who may not read nodes.
				domains.Insert(cmp.Or(nodeLabels[p.Spec.NodeName][key], p.Labels[key], p.Spec.NodeSelector[key]))
			}
		}
		if g.Domains = sets.List(domains.Delete("")); len(g.Domains) > 0 {
			g.TopologyKey = key
		}
		groups[i] = g
	}
	return groups
}

func (p *pod) report() Pod {
	reported := Pod{Name: p.Name, Role: p.role.Name, State: p.state, Node: p.Spec.NodeName}
	if p.rank != workload.NoIndex {
		reported.Rank = &p.rank
	}
	return reported
}

// size is above the group's own where pods that have succeeded were followed by others.
func (r *replica) size() int64 {
	return max(r.group.Size(), int64(len(r.pods())))
}

func (r *replica) ranked() bool {
	return r.group.Indexed() && r.group.AllAtOnce() &&
		!slices.ContainsFunc(r.pods(), func(p *pod) bool { return p.rank < 0 || p.rank >= r.group.Size() })
}

func (s *subject) counts() map[PodState]int64 {
	counts := map[PodState]int64{}
	for _, p := range s.pods {
		counts[p.state]++
	}
	if len(s.replicas) == 0 {
		return counts
	}
	var absent int64
	for _, group := range s.w.Groups {
		absent += min(group.Count*group.Size(), math.MaxInt64-absent)
	}
	for _, r := range s.replicas {
		absent -= min(r.group.Size(), int64(len(r.pods())))
	}
	if absent > 0 {
		counts[PodAbsent] = absent
	}
	return counts
}

// topologyKey returns the node label that a replica is meant to stay within, if any.
func (s *subject) topologyKey(r *replica) string {
	pods := r.pods()
	if len(pods) == 0 {
		return ""
	}
	in, _ := intent.Parse(s.w)
	key := cmp.Or(r.group.OwnPlacement, in.ExclusiveTopology, in.SameTopology,
		pods[0].Annotations[kueue.RequiredTopologyAnnotation], pods[0].Annotations[kueue.PreferredTopologyAnnotation])
	if terms := affinityTerms(pods[0]); key == "" && len(terms) > 0 {
		return terms[0].TopologyKey
	}
	return key
}

func affinityTerms(p *pod) []corev1.PodAffinityTerm {
	return podspec.RequiredAffinity(&p.Spec)
}
