package expression

import (
	"context"
	"errors"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/interpreter"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

const (
	requestBudget = celconfig.RuntimeCELCostBudget
	// The time that CEL takes to count a loop's cost grows with the square of its length, so the cost alone does not
	// bound it. The time counts only for an evaluation with this many steps of loops, or once much has been spent.
	// So no ordinary workload is refused because the machine was busy.
	stepsBetweenChecks = 2000
	longestLoops       = time.Second
)

// ErrOverBudget says that an expression was not evaluated to its end.
var ErrOverBudget = errors.New("it ran over the cost budget")

// Budget is what is left for the expressions about one workload, in CEL's units of cost.
type Budget struct {
	ctx  context.Context
	left uint64
}

// NewBudget returns a full one, and the function to call when it is no longer needed.
func NewBudget() (*Budget, func()) {
	ctx, cancel := context.WithTimeout(context.Background(), longestLoops)
	return &Budget{ctx: ctx, left: requestBudget}, cancel
}

// Holds evaluates the expression, and charges the budget for it.
func (p *Program) Holds(variables *Variables, budget *Budget) (bool, error) {
	if budget.left == 0 || requestBudget-budget.left > celconfig.PerCallLimit && budget.ctx.Err() != nil {
		return false, ErrOverBudget
	}
	result, details, err := p.program.ContextEval(budget.ctx, activation{variables, p.schema})
	if _, cancelled := errors.AsType[interpreter.EvalCancelledError](err); cancelled {
		budget.left -= min(budget.left, celconfig.PerCallLimit)
		return false, ErrOverBudget
	}
	if errors.Is(err, interpreter.InterruptError{}) {
		return false, ErrOverBudget
	}
	if cost := details.ActualCost(); cost != nil {
		budget.left -= min(budget.left, *cost)
	}
	return result == types.True, err
}
