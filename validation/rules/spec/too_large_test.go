package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestTooLarge(t *testing.T) {
	ruletest.Run(t, "too-large", []ruletest.Pair{
		{
			Name: "past the limit of containers", Of: sample.Job,
			Field: "$pod.initContainers", Bad: manyContainers(2000), Good: manyContainers(1999), At: "spec", Says: "up to 500 with 2000",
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
