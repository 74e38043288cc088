package spec_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/internal/testing/sample"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/declared"
)

func TestKindMismatch(t *testing.T) {
	registry, errs := declared.Add(workload.NewRegistry(), declared.Spec{
		Group: "example.com", Version: "v1", Kind: "Simulation", Resource: "simulations",
		Roles: []declared.Role{{Name: "worker", Template: "spec.template", Replicas: "spec.count"}},
	})
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	simulation := sample.Job // It has its template in the same place.
	simulation.Kind = registry.All()[0]
	ruletest.Run(t, "kind-mismatch", []ruletest.Pair{
		{Name: "a count in quotes", Of: simulation, Field: "spec.count", Bad: `"2"`, Good: "2", Says: `a whole number, and it is "2"`},
		{Name: "pods without a template", Of: simulation.With("spec.template", ""), Field: "spec.count", Bad: "1", Good: "0", At: "spec.template"},
	})
}
