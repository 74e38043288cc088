package explain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/diagnosis"
)

// watch explains again and again, until the workload runs or ends, or the user interrupts. It polls,
// because some causes arise from nothing but the passing of time.
func watch(ctx context.Context, interval time.Duration, explain func(context.Context) (*diagnosis.Report, error), show printer, notices io.Writer) error {
	var seen, failing bool
	err := wait.PollUntilContextCancel(ctx, interval, true, func(ctx context.Context) (bool, error) {
		answer, err := explain(ctx)
		if err == nil {
			seen, failing = true, false
			return answer.State.Settled(), show(answer)
		}
		if !seen || ctx.Err() != nil || errors.As(err, new(goneError)) {
			return false, err
		}
		// A wait of hours should outlast a restart of the API server.
		if !failing {
			fmt.Fprintln(notices, "warning:", report.Plain(err.Error())+"; trying again")
		}
		failing = true
		return false, nil
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // An interrupt is how a watch is meant to end.
	}
	return err
}
