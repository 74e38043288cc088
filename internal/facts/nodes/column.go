package nodes

import (
	"cmp"
	"slices"
)

// column indexes the nodes by their value of one label.
type column struct {
	labelled *Set
	// domains is sorted by value.
	domains []domain
	// largestFirst orders the domains by their number of nodes.
	largestFirst []uint32
}

// domain is the nodes that share a value.
type domain struct {
	value string
	nodes []uint32
	// set holds the same nodes, where that is smaller than the list.
	set *Set
}

func (s *Summary) newColumn(values map[string][]uint32) *column {
	const bitsPerListedNode = 32
	c := &column{labelled: s.None(), domains: make([]domain, 0, len(values)), largestFirst: make([]uint32, 0, len(values))}
	for value, nodes := range values {
		d := domain{value: value, nodes: slices.Clone(nodes)}
		if uint(len(nodes))*bitsPerListedNode > s.all.Len() {
			set := s.None()
			d.mark(set, true)
			d.set = set
		}
		d.mark(c.labelled, true)
		c.largestFirst = append(c.largestFirst, uint32(len(c.domains)))
		c.domains = append(c.domains, d)
	}
	slices.SortFunc(c.domains, func(a, b domain) int { return cmp.Compare(a.value, b.value) })
	slices.SortFunc(c.largestFirst, func(a, b uint32) int { return cmp.Compare(len(c.domains[b].nodes), len(c.domains[a].nodes)) })
	return c
}

func (s *Summary) column(key string) *column {
	if c := s.labels[key]; c != nil {
		return c
	}
	return &column{labelled: s.None()}
}

// named returns the domains that have one of the values.
func (c *column) named(values []string) []domain {
	var domains []domain
	for _, value := range values {
		if i, found := slices.BinarySearchFunc(c.domains, value, func(d domain, v string) int { return cmp.Compare(d.value, v) }); found {
			domains = append(domains, c.domains[i])
		}
	}
	return domains
}

// mark puts the domain's nodes into a set, or takes them out.
func (d domain) mark(set *Set, in bool) {
	switch {
	case d.set == nil:
		for _, node := range d.nodes {
			set.SetTo(uint(node), in)
		}
	case in:
		set.InPlaceUnion(d.set)
	default:
		set.InPlaceDifference(d.set)
	}
}
