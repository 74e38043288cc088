package gang

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	scheduling "volcano.sh/apis/pkg/apis/scheduling/v1beta1"
	topology "volcano.sh/apis/pkg/apis/topology/v1alpha1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// Topologies is a scheduler's own API for topology, by which it tries each domain for a gang.
type Topologies struct {
	// Resource holds the objects in which an administrator describes the cluster.
	Resource schema.GroupVersionResource
	// Field is the constraint's place in a PodGroup's spec.
	Field string
	// BarsPreemption says that a gang with a constraint does not preempt.
	BarsPreemption bool

	levels func(objects []unstructured.Unstructured, nodes NodeLabels) []level
}

// NodeLabels holds the labels of nodes, by their names.
type NodeLabels map[string]labels.Set

// level is one way in which a scheduler can divide nodes.
type level struct {
	constraint json.RawMessage
	domainOf   map[string]string
}

// Constraint returns one that divides the nodes just as a label does, or nil. Any other would lose the gang some room.
func (t *Topologies) Constraint(objects []unstructured.Unstructured, key string, nodes NodeLabels) json.RawMessage {
	for _, l := range t.levels(objects, nodes) {
		if l.follows(key, nodes) {
			return l.constraint
		}
	}
	return nil
}

func (l level) follows(key string, nodes NodeLabels) bool {
	domains, values := map[string]string{}, map[string]string{}
	for name, own := range nodes {
		value, labelled := own[key]
		if !labelled {
			continue
		}
		domain, found := l.domainOf[name]
		if !found || !agrees(domains, value, domain) || !agrees(values, domain, value) {
			return false
		}
	}
	return len(domains) > 0
}

// agrees adds an entry, and says whether no other had its key.
func agrees(entries map[string]string, key, value string) bool {
	known, found := entries[key]
	entries[key] = value
	return !found || known == value
}

var kaiTopologies = &Topologies{
	Resource: schema.GroupVersionResource{Group: "kai.scheduler", Version: "v1alpha1", Resource: "topologies"},
	Field:    "topologyConstraint", levels: kaiLevels,
}

type kaiTopologySpec struct {
	Levels []struct {
		NodeLabel string `json:"nodeLabel"`
	} `json:"levels"`
}

// kaiLevels follows KAI, which names a domain by all levels down to its own, and leaves out a node that lacks any level.
func kaiLevels(objects []unstructured.Unstructured, nodes NodeLabels) (levels []level) {
	for i := range objects {
		spec, err := specOf[kaiTopologySpec](&objects[i])
		if err != nil {
			continue
		}
		own := make([]level, len(spec.Levels))
		for depth, l := range spec.Levels {
			own[depth] = level{jsondoc.Marshal(kaiTopology{Topology: objects[i].GetName(), Required: l.NodeLabel}), map[string]string{}}
		}
		for name, node := range nodes {
			var path []string
			for _, l := range spec.Levels {
				if value, found := node[l.NodeLabel]; found {
					path = append(path, value)
				}
			}
			for depth := 0; len(path) == len(own) && depth < len(own); depth++ {
				own[depth].domainOf[name] = strings.Join(path[:depth+1], ".")
			}
		}
		levels = append(levels, own...)
	}
	return levels
}

var volcanoTopologies = &Topologies{
	Resource: topology.SchemeGroupVersion.WithResource("hypernodes"),
	Field:    "networkTopology", BarsPreemption: true, levels: volcanoLevels,
}

// volcanoLevels returns a level for each tier of HyperNodes, the lowest first.
func volcanoLevels(objects []unstructured.Unstructured, nodes NodeLabels) (levels []level) {
	specs := map[string]topology.HyperNodeSpec{}
	var tiers []int
	for i := range objects {
		if spec, err := specOf[topology.HyperNodeSpec](&objects[i]); err == nil {
			specs[objects[i].GetName()], tiers = spec, append(tiers, spec.Tier)
		}
	}
	slices.Sort(tiers)
	// Members are of a lower tier, so their nodes are known by then.
	nodesOf := map[string][]string{}
	for _, tier := range slices.Compact(tiers) {
		l := level{jsondoc.Marshal(scheduling.NetworkTopologySpec{Mode: scheduling.HardNetworkTopologyMode, HighestTierAllowed: &tier}), map[string]string{}}
		for name, spec := range specs {
			if spec.Tier != tier {
				continue
			}
			for _, member := range spec.Members {
				nodesOf[name] = append(nodesOf[name], memberNodes(member, nodesOf, nodes)...)
			}
			for _, node := range nodesOf[name] {
				l.domainOf[node] = name
			}
		}
		levels = append(levels, l)
	}
	return levels
}

func memberNodes(member topology.MemberSpec, nodesOf map[string][]string, nodes NodeLabels) (names []string) {
	matches := func(string) bool { return false }
	switch by := member.Selector; {
	case by.ExactMatch != nil && member.Type == topology.MemberTypeHyperNode:
		return nodesOf[by.ExactMatch.Name]
	case by.ExactMatch != nil:
		return []string{by.ExactMatch.Name}
	case member.Type == topology.MemberTypeHyperNode: // Volcano knows those by their exact names alone.
	case by.RegexMatch != nil:
		if pattern, err := regexp.Compile(by.RegexMatch.Pattern); err == nil {
			matches = pattern.MatchString
		}
	case by.LabelMatch != nil:
		if selector, err := metav1.LabelSelectorAsSelector(by.LabelMatch); err == nil && !selector.Empty() {
			matches = func(name string) bool { return selector.Matches(nodes[name]) }
		}
	}
	for name := range nodes {
		if matches(name) {
			names = append(names, name)
		}
	}
	return names
}
