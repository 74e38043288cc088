package webhooks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// badRequestError is an error in the review itself, which no API server would send.
type badRequestError struct{ error }

// route serves one path. It stands in for controller-runtime's admission.Webhook, which scans each body
// four times, and so costs more than all that Muster does for a pod.
type route struct {
	name   string
	kinds  *workload.Registry
	handle handleFunc
	// newObject is nil where the handler reads the objects for itself.
	newObject newObjectFunc
}

// handleFunc answers one review. An error is a request that could not be judged.
type handleFunc func(context.Context, request) (answer, error)

// routes guards those that know more than the request tells them, and are about a namespace.
func routes(h *handler) map[string]http.Handler {
	return map[string]http.Handler{
		"/mutate/workloads":   route{"mutate-workloads", h.catalog.Kinds, h.served.guard(h.mutate), h.newWorkload},
		"/validate/workloads": route{"validate-workloads", h.catalog.Kinds, h.served.guard(h.validate), h.newWorkload},
		"/validate/children":  route{"validate-children", h.catalog.Kinds, h.served.guard(h.validateChild), nil},
		"/mutate/children":    route{"mutate-children", h.catalog.Kinds, mutateChild, nil},
		"/mutate/pods":        route{"mutate-pods", h.catalog.Kinds, h.mutatePod, newPod},
		"/validate/policies":  route{"validate-policies", h.catalog.Kinds, h.validatePolicy, nil},
	}
}

func (r route) ServeHTTP(w http.ResponseWriter, httpRequest *http.Request) {
	req, err := readRequest(w, httpRequest, r.newObject)
	start := time.Now()
	var a answer
	if err == nil {
		a, err = r.decide(httpRequest.Context(), req)
	}
	kind := kindLabel(r.kinds, req)
	observe(r.name, kind, a, err, time.Since(start))
	a.logWaivers(httpRequest.Context(), req, kind)
	response := a.response(req, r.kinds.DisplayName(schema.GroupVersionKind(req.Kind)))
	if bad, isBad := errors.AsType[badRequestError](err); isBad {
		response = &admissionv1.AdmissionResponse{UID: req.UID, Result: &metav1.Status{Code: bad.statusCode(), Message: err.Error()}}
	} else if err != nil {
		// A failed call, and no refusal, so that the failure policy decides. With a 503 the user would not see the text.
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(jsondoc.Marshal(admissionv1.AdmissionReview{TypeMeta: reviewType, Response: response})) // Only the caller could be told.
}

func (r route) decide(ctx context.Context, req request) (a answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v; this is a fault in Muster", cause)
			ctrllog.Log.Error(err, "Could not judge a request", "route", r.name, "stack", string(debug.Stack()))
		}
	}()
	return r.handle(ctx, req)
}

func (bad badRequestError) statusCode() int32 {
	if _, large := errors.AsType[*http.MaxBytesError](bad.error); large {
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusBadRequest
}
