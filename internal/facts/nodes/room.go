package nodes

import "math"

// Need is a number of pods that must find room at the same time.
type Need struct {
	Pods float64
	// Size is what each takes. It is not empty.
	Size Amounts
	// Among is where they may run.
	Among *Set
	// Alone says that no two of them share a node.
	Alone bool
}

func (n Need) perNode(shape Shape) float64 {
	if n.Alone {
		return min(shape.Allocatable.Holds(n.Size), 1)
	}
	return shape.Allocatable.Holds(n.Size)
}

// Room returns how many such pods the nodes would hold if they were empty.
func (s *Summary) Room(need Need) float64 {
	var room float64
	for _, shape := range s.shapes {
		room += need.perNode(shape) * float64(shape.Nodes.IntersectionCardinality(need.Among))
	}
	return room
}

// Groups is a number of equal groups, each of which must stay within one value of a label.
type Groups struct {
	Key   string
	Count float64
	// Exclusive says that no two of them share a value.
	Exclusive bool
	// Needs are those of one group. There is at least one.
	Needs []Need
}

// GroupRoom returns how many of the groups the empty nodes would hold, up to their count.
func (s *Summary) GroupRoom(groups Groups) float64 {
	gauges := make([]gauge, len(groups.Needs))
	for i, need := range groups.Needs {
		gauges[i] = s.newGauge(need)
	}
	var held float64
	c := s.column(groups.Key)
	for _, i := range c.largestFirst {
		here := groups.Count - held
		if groups.Exclusive {
			here = 1
		}
		for _, g := range gauges {
			if g.ceiling(c.domains[i]) < g.Pods {
				return held
			}
			here = min(here, math.Floor(g.room(c.domains[i])/g.Pods))
		}
		if held += here; held >= groups.Count {
			break
		}
	}
	return held
}

// DomainRoom returns the most such pods that the empty nodes of any one value of a label would hold.
func (s *Summary) DomainRoom(key string, need Need) float64 {
	var most float64
	c, g := s.column(key), s.newGauge(need)
	for _, i := range c.largestFirst {
		if g.ceiling(c.domains[i]) <= most {
			break
		}
		most = max(most, g.room(c.domains[i]))
	}
	return most
}

// gauge measures domains by one need.
type gauge struct {
	Need
	summary *Summary
	// byShape is the room on one node of each shape, and most the largest of those.
	byShape []float64
	most    float64
}

func (s *Summary) newGauge(need Need) gauge {
	g := gauge{Need: need, summary: s, byShape: make([]float64, len(s.shapes))}
	for i, shape := range s.shapes {
		if shape.Nodes.IntersectionCardinality(need.Among) > 0 {
			g.byShape[i] = need.perNode(shape)
			g.most = max(g.most, g.byShape[i])
		}
	}
	return g
}

// ceiling bounds the room of this domain and of every smaller one, which ends a search early.
func (g gauge) ceiling(d domain) float64 {
	return g.most * float64(len(d.nodes))
}

func (g gauge) room(d domain) float64 {
	var room float64
	for _, node := range d.nodes {
		if g.Among.Test(uint(node)) {
			room += g.byShape[g.summary.shapeOf[node]]
		}
	}
	return room
}
