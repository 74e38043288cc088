package expression

import (
	"errors"
	"fmt"
	"math"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/types"
	"k8s.io/apiserver/pkg/cel/library"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// The sizes for which a cost is estimated. Kubernetes bounds none of them but by the size of a request, and at
// that size any two nested loops would be refused. A larger workload meets the Budget instead.
const (
	assumedContainers = 8
	assumedEntries    = 128
	assumedCharacters = 256
)

// checkCost refuses an expression of which one evaluation could use up the budget of a whole request.
func checkCost(env *cel.Env, checked *cel.Ast, forEach v1alpha1.Scope) error {
	cost, err := env.EstimateCost(checked, &library.CostEstimator{SizeEstimator: assumedSizes{}})
	switch {
	case err != nil || cost.Max <= requestBudget:
		return err
	case cost.Max >= math.MaxInt64:
		return errors.New("its cost has no bound; loop only over the workload's own lists")
	}
	remedy := "nest fewer loops"
	if forEach != v1alpha1.ScopeContainer {
		remedy += ", or let forEach go through the roles or containers"
	}
	return fmt.Errorf("its cost for a large workload is estimated at %d, and the limit is %d; %s", cost.Max, requestBudget, remedy)
}

type assumedSizes struct{}

func (assumedSizes) EstimateSize(node checker.AstNode) *checker.SizeEstimate {
	switch node.Type().Kind() {
	case types.StringKind, types.BytesKind:
		return &checker.SizeEstimate{Max: assumedCharacters}
	case types.BoolKind, types.IntKind, types.UintKind, types.DoubleKind:
		return nil
	case types.ListKind:
		if node.Type().Parameters()[0].TypeName() == "Container" {
			return &checker.SizeEstimate{Max: assumedContainers}
		}
	default:
	}
	return &checker.SizeEstimate{Max: assumedEntries}
}

func (assumedSizes) EstimateCallCost(string, string, *checker.AstNode, []checker.AstNode) *checker.CallEstimate {
	return nil
}
