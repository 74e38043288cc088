package render

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-dev/muster/internal/plan"
)

var listElement = regexp.MustCompile(`^(spec\..*\[)(\d+)\]$`)

// renumbered gives a pod's additions the indexes that they end up at. Each was recorded as it was
// made, and a later one may have gone in ahead of it.
func renumbered(additions []plan.Addition) []plan.Addition {
	additions = slices.Clone(additions)
	for i, inserted := range additions {
		match := listElement.FindStringSubmatch(inserted.Field)
		if match == nil {
			continue
		}
		at, _ := strconv.Atoi(match[2])
		for j := range i {
			additions[j].Field = shifted(additions[j].Field, match[1], at)
		}
	}
	return additions
}

// shifted moves a field down by one if it lies in a list, such as "spec.volumes[", at or after an index.
func shifted(field, list string, from int) string {
	rest, inList := strings.CutPrefix(field, list)
	number, rest, _ := strings.Cut(rest, "]")
	index, err := strconv.Atoi(number)
	if !inList || err != nil || index < from {
		return field
	}
	return list + strconv.Itoa(index+1) + "]" + rest
}
