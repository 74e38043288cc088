package cluster

import (
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/validation"
)

var podFitRule = validation.Rule{
	ID: "pod-fit", Severity: validation.Warning, Check: onNodes(checkPodFit),
	Summary: "No matching node, even if empty, could hold a pod.",
	Remedy:  "Correct the resource's name, lower the pod's requests, or select or add larger nodes.",
}

func checkPodFit(_ *validation.Subject, result *fit.Result) (errs field.ErrorList) {
	for _, p := range result.Roles {
		if p.Matching.Any() && p.Large.None() {
			errs = append(errs, clusterFault(p.SpecPath(), describeOversize(p.Size, result.Nodes.Shapes(p.Matching))))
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
		switch most := nodes.Most(shapes, name); {
		case most == 0 && nodes.Meant(shapes, name) != "":
			return fmt.Sprintf("asks for %s, but no matching node has any; did you mean %q?", asked(name), nodes.Meant(shapes, name))
		case most == 0:
			return fmt.Sprintf("asks for %s, but no matching node has any", asked(name))
		case most < size[name]:
			return fmt.Sprintf("asks for %s, but the largest matching node has %s", asked(name), nodes.Format(name, most, math.Floor))
		}
	}
	var narrowedBy corev1.ResourceName
	for _, name := range names {
		most := nodes.Most(shapes, name)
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
