package nodes

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
)

// Index is a node's place in a summary, and its bit in a Set.
type Index = uint32

// Len returns the number of nodes.
func (s *Summary) Len() int {
	return len(s.shapeOf)
}

// Name returns a node's name.
func (s *Summary) Name(node Index) string {
	return s.names.domains[node].value
}

// Find returns the node of a name.
func (s *Summary) Find(name string) (Index, bool) {
	i, found := slices.BinarySearchFunc(s.names.domains, name, func(d domain, name string) int { return cmp.Compare(d.value, name) })
	return Index(i), found
}

// Allocatable returns that of a node's shape. Callers must not change it.
func (s *Summary) Allocatable(node Index) Amounts {
	return s.shapes[s.shapeOf[node]].Allocatable
}

// Partition is the nodes by their value of one label.
type Partition struct {
	column *column
	// domainOf is one more than the place of each node's domain, or zero.
	domainOf []uint32
}

// Partition divides the nodes by a label.
func (s *Summary) Partition(key string) *Partition {
	p := &Partition{column: s.column(key), domainOf: make([]uint32, s.Len())}
	for i, d := range p.column.domains {
		for _, node := range d.nodes {
			p.domainOf[node] = uint32(i) + 1
		}
	}
	return p
}

// Domain returns a node's value and all nodes that share it. There are none if it lacks the label.
func (p *Partition) Domain(node Index) (value string, nodes []Index) {
	if p.domainOf[node] == 0 {
		return "", nil
	}
	d := p.column.domains[p.domainOf[node]-1]
	return d.value, d.nodes
}

// Labels returns a node's labels.
func (n *Node) Labels() labels.Set {
	set := make(labels.Set, len(n.labels))
	for _, handle := range n.labels {
		set[handle.Value().key] = handle.Value().value
	}
	return set
}
