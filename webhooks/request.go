package webhooks

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// maxReviewBytes holds an update of the largest object that the API server takes, and its envelope.
const maxReviewBytes = 7 << 20

var reviewType = metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}

// request is what the API server asks.
type request struct {
	*admissionv1.AdmissionRequest
	// object and oldObject are nil unless they were decoded along with the review.
	object, oldObject runtime.Object
}

// newObjectFunc returns an empty object of a kind, or nil.
type newObjectFunc func(metav1.GroupVersionKind) runtime.Object

var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// release keeps a buffer for the next request, unless a rare large one has grown it.
func release(body *bytes.Buffer) {
	const largestKept = 64 << 10
	if body.Reset(); body.Cap() <= largestKept {
		bodies.Put(body)
	}
}

// readRequest returns an empty request beside an error.
func readRequest(w http.ResponseWriter, r *http.Request, newObject newObjectFunc) (req request, err error) {
	body := bodies.Get().(*bytes.Buffer)
	body.Grow(int(min(max(r.ContentLength, 0), maxReviewBytes)) + bytes.MinRead)
	defer release(body) // Decoding copies all that it keeps.
	if _, err = body.ReadFrom(http.MaxBytesReader(w, r.Body, maxReviewBytes)); err == nil {
		req, err = decodeRequest(body.Bytes(), newObject)
	}
	if err != nil {
		return request{AdmissionRequest: &admissionv1.AdmissionRequest{}}, badRequestError{fmt.Errorf("read the AdmissionReview: %w", err)}
	}
	return req, nil
}

// decodeRequest takes one pass over a usual review. It leaves an object that may be at fault to the handler, which
// has the answer to that.
func decodeRequest(body []byte, newObject newObjectFunc) (request, error) {
	if newObject != nil && !jsondoc.HasHugeExponent(body) {
		var e envelope
		// The API server writes the kind ahead of the objects.
		kind := sync.OnceValue(func() metav1.GroupVersionKind { return e.Request.Kind })
		e.Request.Object = jsondoc.NestedIn(body, func() runtime.Object { return newObject(kind()) })
		e.Request.OldObject = e.Request.Object
		if req, err := e.decode(body); err == nil && req.Kind == kind() {
			return req, nil
		}
	}
	return new(envelope).decode(body)
}

// envelope is an AdmissionReview as the API server sends it.
type envelope struct {
	metav1.TypeMeta
	Request struct {
		admissionv1.AdmissionRequest
		Object    jsondoc.Nested `json:"object"`
		OldObject jsondoc.Nested `json:"oldObject"`
	} `json:"request"`
}

func (e *envelope) decode(body []byte) (request, error) {
	sent := &e.Request
	switch err := jsondoc.DecodeEnvelope(body, e); {
	case err != nil:
		return request{}, err
	case e.TypeMeta != reviewType:
		return request{}, fmt.Errorf("want a %s of %s, and got %q of %q", reviewType.Kind, reviewType.APIVersion, e.Kind, e.APIVersion)
	case sent.Kind.Kind == "" || len(sent.Object.Raw) == 0:
		return request{}, errors.New("it holds no request with a kind and an object")
	}
	req := request{AdmissionRequest: &sent.AdmissionRequest, object: sent.Object.Object, oldObject: sent.OldObject.Object}
	req.Object.Raw, req.OldObject.Raw = sent.Object.Raw, sent.OldObject.Raw
	return req, nil
}
