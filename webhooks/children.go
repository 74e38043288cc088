package webhooks

import (
	"context"

	"github.com/muster-dev/muster/defaulting"
)

// mutateChild is a function of the request alone. It is called only for a Job or StatefulSet whose
// template has a plan, and mounts a volume that it lacks.
func mutateChild(_ context.Context, req request) (answer, error) {
	patch, err := defaulting.Child(req.Object.Raw)
	if err != nil {
		return answer{}, badRequestError{err}
	}
	return answer{patch: patch}, nil
}
