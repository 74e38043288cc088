package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
)

func TestContainerName(t *testing.T) {
	var misnamed []ruletest.Pair
	for _, m := range sample.Kubeflow() {
		misnamed = append(misnamed, ruletest.Pair{Name: "misnamed", Of: m, Field: "$main.name", Bad: "main", Good: m.Container, At: "$pod.containers"})
	}
	ruletest.Run(t, "container-name", misnamed)
}
