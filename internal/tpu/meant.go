package tpu

import (
	"regexp"
	"slices"
	"strings"
)

// Accelerators returns every known value of AcceleratorLabel.
func Accelerators() (accelerators []string) {
	for _, generation := range generations {
		accelerators = append(accelerators, generation.Accelerators...)
	}
	return accelerators
}

// spokenName finds the generation in what people call it: tpu-v5e, v5litepod-16 or ct6e-standard-4t.
var spokenName = regexp.MustCompile(`^(?:tpu|ct)?[-_ ]?v?(\d+(?:[-_]?lite|lp|[epxl]\b)?|[a-z]+$)`)

var otherNames = map[string][]string{
	"v4": {"4p"}, "v5e": {"5lite", "5-lite", "5_lite", "5lp", "5l"}, "v6e": {"6", "6lite", "6-lite", "trillium"}, "v7": {"7x", "ironwood"},
}

// GenerationMeant returns the known generation that a value which is none of its labels names, or nil.
func GenerationMeant(accelerator string) *Generation {
	match := spokenName.FindStringSubmatch(strings.ToLower(accelerator))
	if match == nil {
		return nil
	}
	// A letter that is not known may be a later variant, such as v4i.
	rest := accelerator[min(len(match[0]), len(accelerator)):]
	if rest != "" && !strings.ContainsAny(rest[:1], "-_") && !strings.HasPrefix(rest, "pod") {
		return nil
	}
	for i := range generations {
		if name := generations[i].Name; name == "v"+match[1] || slices.Contains(otherNames[name], match[1]) {
			return &generations[i]
		}
	}
	return nil
}
