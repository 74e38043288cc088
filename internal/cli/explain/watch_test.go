package explain

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/internal/cli/screen"
	"github.com/muster-dev/muster/internal/diagnosis"
)

func TestWatch(t *testing.T) {
	type step struct {
		state diagnosis.State
		err   error
	}
	pending, outage, gone := step{state: diagnosis.StatePending}, step{err: errors.New("refused")}, step{err: goneError{"gone"}}
	for name, test := range map[string]struct {
		steps    []step
		printed  []diagnosis.State
		warnings int
		err      error
	}{
		"prints changes only":     {steps: []step{pending, pending, {state: diagnosis.StateFailed}}, printed: []diagnosis.State{"pending", "failed"}},
		"outlasts an outage":      {steps: []step{pending, outage, outage, {state: diagnosis.StateRunning}}, printed: []diagnosis.State{"pending", "running"}, warnings: 1},
		"fails if it never reads": {steps: []step{outage}, err: outage.err},
		"ends with the workload":  {steps: []step{pending, gone}, printed: []diagnosis.State{"pending"}, err: gone.err},
	} {
		t.Run(name, func(t *testing.T) {
			var printed []diagnosis.State
			var notices strings.Builder
			err := watch(t.Context(), time.Microsecond, func(context.Context) (*diagnosis.Report, error) {
				next := test.steps[0]
				test.steps = test.steps[1:]
				return &diagnosis.Report{State: next.state}, next.err
			}, screen.OnChange(func(r *diagnosis.Report) error {
				printed = append(printed, r.State)
				return nil
			}), &notices)
			if !errors.Is(err, test.err) || !cmp.Equal(test.printed, printed) || strings.Count(notices.String(), "\n") != test.warnings {
				t.Errorf("got the error %v, the states %v and the notices %q", err, printed, &notices)
			}
		})
	}
}
