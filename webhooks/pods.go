package webhooks

import (
	"cmp"
	"context"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

var podKind = metav1.GroupVersionKind{Version: "v1", Kind: "Pod"}

func newPod(metav1.GroupVersionKind) runtime.Object { return &corev1.Pod{} }

// mutatePod is a function of the request alone. It refuses no pod: only a controller would see that.
func (h *handler) mutatePod(_ context.Context, req request) (answer, error) {
	if req.Kind != podKind {
		return answer{}, badRequestError{fmt.Errorf("this route takes pods, and got %q", req.Kind.String())}
	}
	if req.Operation != admissionv1.Create {
		return answer{}, nil
	}
	pod, decoded := req.object.(*corev1.Pod)
	if !decoded {
		pod = &corev1.Pod{}
		if err := jsondoc.Decode(req.Object.Raw, pod); err != nil {
			return answer{}, badRequestError{fmt.Errorf("decode Pod: %w", err)}
		}
	}
	pod.Namespace = cmp.Or(pod.Namespace, req.Namespace)
	result, err := defaulting.Pod(pod, h.catalog.Kinds)
	if err != nil {
		return answer{notice: "Muster left this pod as it is: " + err.Error()}, nil //nolint:nilerr // The pod can still run.
	}
	return answer{patch: result.Patch}, nil
}
