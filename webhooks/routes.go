package webhooks

import (
	"context"
	"errors"
	"net/http"
	"time"

	ctrladmission "sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

type (
	request  = ctrladmission.Request
	response = ctrladmission.Response
	// handler answers one review. An error is a request that could not be judged.
	handler func(context.Context, request) (answer, error)
)

// badRequest is an error in the review itself, which no API server would send.
type badRequest struct{ error }

func routes(workloads *workloadHandler) map[string]http.Handler {
	return map[string]http.Handler{
		"/mutate/workloads":   serve("mutate-workloads", workloads.mutate),
		"/validate/workloads": serve("validate-workloads", workloads.validate),
		"/mutate/pods":        serve("mutate-pods", mutatePod),
		"/validate/policies":  serve("validate-policies", validatePolicy),
	}
}

func serve(name string, handle handler) http.Handler {
	return &ctrladmission.Webhook{Handler: ctrladmission.HandlerFunc(func(ctx context.Context, req request) response {
		start := time.Now()
		a, err := handleReview(ctx, req, handle)
		observe(name, req, a, err, time.Since(start))
		if _, bad := errors.AsType[badRequest](err); bad {
			return ctrladmission.Errored(http.StatusBadRequest, err)
		} else if err != nil {
			return ctrladmission.Errored(http.StatusServiceUnavailable, err)
		}
		return a.response(req)
	})}
}

func handleReview(ctx context.Context, req request, handle handler) (answer, error) {
	if req.Kind.Kind == "" || len(req.Object.Raw) == 0 {
		return answer{}, badRequest{errors.New("the AdmissionReview holds no request with a kind and an object")}
	}
	return handle(ctx, req)
}
