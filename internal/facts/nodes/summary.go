package nodes

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/bits-and-blooms/bitset"
	corev1 "k8s.io/api/core/v1"
)

// Set is some of a summary's nodes, one bit for each.
type Set = bitset.BitSet

// Summary is an index of nodes. It never changes, so requests share it without a lock.
type Summary struct {
	all     *Set
	shapes  []Shape
	shapeOf []uint32
	names   *column
	labels  map[string]*column
}

// Shape is the nodes that have the same taints and, near enough, the same size.
type Shape struct {
	// Allocatable is the most that any of them has.
	Allocatable Amounts
	Taints      []corev1.Taint
	Nodes       *Set
}

// Summarize indexes nodes. It returns nil if there are none that have reported their size.
func Summarize(nodes []*Node) *Summary {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(node *Node) bool { return len(node.allocatable) == 0 })
	if len(nodes) == 0 {
		return nil
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Compare(a.name, b.name) })
	s := &Summary{all: bitset.New(uint(len(nodes))).SetAll()}
	s.indexShapes(nodes)
	s.indexLabels(nodes)
	return s
}

func (s *Summary) indexShapes(nodes []*Node) {
	known := map[string]uint32{}
	var key []byte
	for i, node := range nodes {
		key = node.appendShape(key[:0])
		id, found := known[string(key)]
		if !found {
			id = uint32(len(s.shapes))
			known[string(key)] = id
			s.shapes = append(s.shapes, Shape{Allocatable: Amounts{}, Taints: node.taints, Nodes: s.None()})
		}
		shape := s.shapes[id]
		shape.Nodes.Set(uint(i))
		for _, a := range node.allocatable {
			shape.Allocatable[a.name.Value()] = max(shape.Allocatable[a.name.Value()], a.value)
		}
		s.shapeOf = append(s.shapeOf, id)
	}
}

// appendShape appends text that is equal among nodes of one shape. Machines of one type differ by a
// few pages of memory, so bytes count to three digits.
func (n *Node) appendShape(key []byte) []byte {
	for _, a := range n.allocatable {
		decimals := -1
		if inBytes(a.name.Value()) {
			decimals = 2
		}
		key = append(append(key, a.name.Value()...), '=')
		key = append(strconv.AppendFloat(key, a.value, 'e', decimals, 64), ' ')
	}
	for _, taint := range n.taints {
		key = append(append(key, taint.ToString()...), ' ')
	}
	return key
}

func (s *Summary) indexLabels(nodes []*Node) {
	names := make(map[string][]uint32, len(nodes))
	labels := map[string]map[string][]uint32{}
	for i, node := range nodes {
		names[node.name] = []uint32{uint32(i)}
		for _, handle := range node.labels {
			l := handle.Value()
			if labels[l.key] == nil {
				labels[l.key] = map[string][]uint32{}
			}
			labels[l.key][l.value] = append(labels[l.key][l.value], uint32(i))
		}
	}
	s.names, s.labels = s.newColumn(names), make(map[string]*column, len(labels))
	for key, values := range labels {
		s.labels[key] = s.newColumn(values)
	}
}

// None returns a new, empty set.
func (s *Summary) None() *Set {
	return bitset.New(s.all.Len())
}

// Shapes returns the shapes that have a node in the set, or all of them for nil.
func (s *Summary) Shapes(among *Set) []Shape {
	return slices.DeleteFunc(slices.Clone(s.shapes), func(shape Shape) bool { return among != nil && shape.Nodes.IntersectionCardinality(among) == 0 })
}

// Where returns those of the nodes whose shape passes a test.
func (s *Summary) Where(among *Set, test func(Shape) bool) *Set {
	passed := s.None()
	for _, shape := range s.shapes {
		if shape.Nodes.IntersectionCardinality(among) > 0 && test(shape) {
			passed.InPlaceUnion(shape.Nodes)
		}
	}
	passed.InPlaceIntersection(among)
	return passed
}

// Keys returns the label keys that any node has, in order.
func (s *Summary) Keys() []string {
	return slices.Sorted(maps.Keys(s.labels))
}

// Labelled returns the nodes that have a label, with any value.
func (s *Summary) Labelled(key string) *Set {
	return s.column(key).labelled.Clone()
}

// Domains counts the values of a label among some nodes.
func (s *Summary) Domains(key string, among *Set) (count int) {
	for _, d := range s.column(key).domains {
		if slices.ContainsFunc(d.nodes, func(node uint32) bool { return among.Test(uint(node)) }) {
			count++
		}
	}
	return count
}

// Cordoned says whether the shape's nodes take no new pods.
func (s Shape) Cordoned() bool {
	return slices.ContainsFunc(s.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeUnschedulable })
}

// Most returns the largest amount of a resource that any of the shapes has.
func Most(shapes []Shape, name corev1.ResourceName) (most float64) {
	for _, shape := range shapes {
		most = max(most, shape.Allocatable[name])
	}
	return most
}
