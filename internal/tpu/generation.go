// Package tpu knows the shapes of TPU slices on GKE, and reads from pod templates which shape they ask for.
package tpu

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Generation is one TPU generation.
type Generation struct {
	Name string
	// Accelerators are the values of AcceleratorLabel that stand for it.
	Accelerators []string
	Dimensions   int
	// Shapes lists the topologies below a cube, or all of them for a two-dimensional generation.
	Shapes []string
	// MaxCubeChips is the size of the largest topology whose sides are all multiples of four.
	MaxCubeChips int64
	// SortedCubes says that those sides must not decrease.
	SortedCubes bool
	// WideHostShape is the topology that also comes as one host with all of its chips, if any.
	WideHostShape string
}

const (
	chipsPerHost = 4
	cubeSide     = 4
	longestSide  = 256
)

var (
	flatShapes  = []string{"1x1", "2x2", "2x4", "4x4", "4x8", "8x8", "8x16", "16x16"}
	smallShapes = []string{"2x2x1", "2x2x2", "2x2x4", "2x4x4"}
)

var generations = []Generation{
	{Name: "v4", Accelerators: []string{"tpu-v4-podslice"}, Dimensions: 3, Shapes: smallShapes, MaxCubeChips: 4096},
	{Name: "v5e", Accelerators: []string{"tpu-v5-lite-podslice", "tpu-v5-lite-device"}, Dimensions: 2, Shapes: flatShapes, WideHostShape: "2x4"},
	{Name: "v5p", Accelerators: []string{"tpu-v5p-slice"}, Dimensions: 3, Shapes: smallShapes, MaxCubeChips: 8960, SortedCubes: true},
	{Name: "v6e", Accelerators: []string{"tpu-v6e-slice"}, Dimensions: 2, Shapes: flatShapes, WideHostShape: "2x4"},
	{Name: "v7", Accelerators: []string{"tpu7x"}, Dimensions: 3, Shapes: append([]string{"1x1x1"}, smallShapes...), MaxCubeChips: 9216, SortedCubes: true},
}

// Generations returns every known generation.
func Generations() []Generation {
	return slices.Clone(generations)
}

// GenerationOf returns the generation of an accelerator label value, or nil.
func GenerationOf(accelerator string) *Generation {
	for i := range generations {
		if slices.Contains(generations[i].Accelerators, accelerator) {
			return &generations[i]
		}
	}
	return nil
}

// Topology is the sides of a slice, in chips.
type Topology []int64

var errTopologySyntax = errors.New("a topology is two or three numbers joined by x, such as 4x4 or 2x2x1")

// ParseTopology reads AxB or AxBxC.
func ParseTopology(text string) (Topology, error) {
	sides := strings.SplitN(text, "x", 4)
	if len(sides) < 2 || len(sides) > 3 {
		return nil, errTopologySyntax
	}
	topology := make(Topology, len(sides))
	for i, side := range sides {
		n, err := strconv.ParseInt(side, 10, 16)
		if err != nil || n < 1 || strconv.FormatInt(n, 10) != side {
			return nil, errTopologySyntax
		}
		topology[i] = n
	}
	return topology, nil
}

// Chips returns the number of chips in the slice.
func (t Topology) Chips() int64 {
	chips := int64(1)
	for _, side := range t {
		chips *= side
	}
	return chips
}

// Check says why no slice of this generation has the topology, or returns nil.
func (g *Generation) Check(text string) error {
	topology, err := ParseTopology(text)
	switch {
	case err != nil:
		return err
	case slices.Contains(g.Shapes, text):
		return nil
	case len(topology) != g.Dimensions:
		return fmt.Errorf("%s topologies have %d dimensions, such as %s", g.Name, g.Dimensions, g.Shapes[1])
	case g.MaxCubeChips == 0:
		return fmt.Errorf("%s comes as %s", g.Name, strings.Join(g.Shapes, ", "))
	case slices.ContainsFunc(topology, func(side int64) bool { return side%cubeSide != 0 || side > longestSide }):
		return fmt.Errorf("%s comes as %s, or with each side a multiple of %d up to %d", g.Name, strings.Join(g.Shapes, ", "), cubeSide, longestSide)
	case topology.Chips() > g.MaxCubeChips:
		return fmt.Errorf("the largest %s slice has %d chips, and this has %d", g.Name, g.MaxCubeChips, topology.Chips())
	case g.SortedCubes && !slices.IsSorted(topology):
		return fmt.Errorf("%s topologies list their sides from the shortest to the longest", g.Name)
	}
	return nil
}

// ChipsPerHost returns the sizes that the hosts of a valid topology come in, the usual one first.
func (g *Generation) ChipsPerHost(text string) []int64 {
	topology, _ := ParseTopology(text)
	if text == g.WideHostShape {
		return []int64{chipsPerHost, topology.Chips()}
	}
	return []int64{min(chipsPerHost, topology.Chips())}
}
