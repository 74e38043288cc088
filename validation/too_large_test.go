package validation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTooLarge(t *testing.T) {
	testPairs(t, "too-large", []pair{
		{
			name: "past the limit of containers", of: sample.Job,
			field: "$pod.initContainers", bad: manyContainers(2000), good: manyContainers(1999), at: "spec", says: "up to 500 with 2000",
		},
	})
}

func manyContainers(count int) string {
	containers := make([]string, count)
	for i := range containers {
		containers[i] = fmt.Sprintf(`{"name":"c%d","image":"trainer"}`, i)
	}
	return "[" + strings.Join(containers, ",") + "]"
}
