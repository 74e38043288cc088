package validation_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestContainerName(t *testing.T) {
	var misnamed []pair
	for _, m := range sample.Kubeflow() {
		misnamed = append(misnamed, pair{name: "misnamed", of: m, field: "$main.name", bad: "main", good: m.Container, at: "$pod.containers"})
	}
	testPairs(t, "container-name", misnamed)
}
