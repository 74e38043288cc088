package webhooks

import (
	"context"
	"slices"
)

// servedNamespaces mirrors the chart's namespace selector, for callers that did not come through it.
type servedNamespaces struct {
	// only is empty where all may be served.
	only, never []string
	enabled     func(ctx context.Context, namespace string) (bool, error)
}

func (s servedNamespaces) has(ctx context.Context, namespace string) (bool, error) {
	if slices.Contains(s.never, namespace) || len(s.only) > 0 && !slices.Contains(s.only, namespace) {
		return false, nil
	}
	return s.enabled(ctx, namespace)
}

// guard gives one answer for every other namespace, whether or not it exists. That is no refusal: the API
// server may not have seen yet that the label is gone.
func (s servedNamespaces) guard(handle handleFunc) handleFunc {
	return func(ctx context.Context, req request) (answer, error) {
		if served, err := s.has(ctx, req.Namespace); !served {
			return answer{notice: "Muster is not enabled in this namespace, and did not look at the request"}, err
		}
		return handle(ctx, req)
	}
}
