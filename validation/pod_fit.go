package validation

import (
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// checkPodFit finds pods that are larger than every node they select.
func checkPodFit(_ *subject, o *outlook) (errs field.ErrorList) {
	for _, p := range o.prospects {
		if p.matching.Any() && p.large.None() {
			errs = append(errs, clusterFault(p.specPath(), describeOversize(p.size, o.nodes.Shapes(p.matching))))
		}
	}
	return errs
}

// describeOversize names a resource that no shape has enough of or, failing that, one that runs short
// on the shapes that have enough of those before it.
func describeOversize(size nodes.Amounts, shapes []nodes.Shape) string {
	asked := func(name corev1.ResourceName) string {
		return nodes.Format(name, size[name], math.Ceil) + " " + string(name)
	}
	names := devicesFirst(size.Names())
	for _, name := range names {
		switch most := mostAllocatable(shapes, name); {
		case most == 0:
			return fmt.Sprintf("asks for %s, but no matching node has any", asked(name))
		case most < size[name]:
			return fmt.Sprintf("asks for %s, but the largest matching node has %s", asked(name), nodes.Format(name, most, math.Floor))
		}
	}
	var narrowedBy corev1.ResourceName
	for _, name := range names {
		most := mostAllocatable(shapes, name)
		if most < size[name] {
			return fmt.Sprintf("asks for %s, but the largest matching node with %s has %s", asked(name), asked(narrowedBy), nodes.Format(name, most, math.Floor))
		}
		before := len(shapes)
		if shapes = slices.DeleteFunc(shapes, func(shape nodes.Shape) bool { return shape.Allocatable[name] < size[name] }); len(shapes) < before {
			narrowedBy = name
		}
	}
	return "no matching node is large enough"
}

// devicesFirst puts first what a user is least willing to give up.
func devicesFirst(names []corev1.ResourceName) []corev1.ResourceName {
	devices := slices.DeleteFunc(slices.Clone(names), func(name corev1.ResourceName) bool { return !podspec.IsExtended(name) })
	return append(devices, slices.DeleteFunc(names, podspec.IsExtended)...)
}

func mostAllocatable(shapes []nodes.Shape, name corev1.ResourceName) float64 {
	var most float64
	for _, shape := range shapes {
		most = max(most, shape.Allocatable[name])
	}
	return most
}
