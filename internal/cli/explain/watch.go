package explain

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/muster-dev/muster/internal/cli/screen"
	"github.com/muster-dev/muster/internal/diagnosis"
)

// watch explains again and again, until the workload runs, ends or is gone.
func watch(ctx context.Context, interval time.Duration, explain func(context.Context) (*diagnosis.Report, error), show printer, notices io.Writer) error {
	return screen.Watch[*diagnosis.Report]{
		Interval: interval, Read: explain, Show: show, Notices: notices,
		Ends: func(answer *diagnosis.Report, err error) bool {
			return err == nil && answer.State.Settled() || errors.As(err, new(goneError))
		},
	}.Run(ctx)
}
