package nodes

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Amounts holds positive whole numbers in the scheduler's units: thousandths of a CPU, bytes and devices.
// They are floats because users' counts and quantities, multiplied, overflow any integer.
type Amounts map[corev1.ResourceName]float64

const milli = 1000

// AmountsOf converts a resource list, and leaves out what is zero.
func AmountsOf(list corev1.ResourceList) Amounts {
	amounts := make(Amounts, len(list))
	for name, quantity := range list {
		if value := AmountOf(name, quantity); value > 0 {
			amounts[name] = value
		}
	}
	return amounts
}

// AmountOf converts one quantity.
func AmountOf(name corev1.ResourceName, quantity resource.Quantity) float64 {
	const ceiling = 1e30 // Keeps every product finite.
	value := min(quantity.AsApproximateFloat64(), ceiling)
	if name == corev1.ResourceCPU {
		value *= milli
	}
	return math.Round(value)
}

// Names returns the resources in order.
func (a Amounts) Names() []corev1.ResourceName {
	return slices.Sorted(maps.Keys(a))
}

// Holds returns how many pods of a size fit into a.
func (a Amounts) Holds(size Amounts) float64 {
	pods := math.Inf(1)
	for name, value := range size {
		pods = min(pods, math.Floor(a[name]/value))
	}
	return pods
}

// Format writes an amount for people. Bytes get one decimal, by way of round: a need that is rounded
// up never reads the same as a supply that is rounded down.
func Format(name corev1.ResourceName, value float64, round func(float64) float64) string {
	unit := ""
	switch {
	case name == corev1.ResourceCPU:
		value /= milli
	case inBytes(name):
		for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
			if value >= 1024 {
				value, unit = value/1024, larger
			}
		}
		value = round(value*10) / 10
	}
	return strconv.FormatFloat(value, 'f', -1, 64) + unit
}

func inBytes(name corev1.ResourceName) bool {
	return name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage ||
		strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}
