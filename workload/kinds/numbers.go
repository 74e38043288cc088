package kinds

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

// parseIndex reads an index from a label or a name. Anything else gives NoIndex.
func parseIndex(text string) int64 {
	index, err := strconv.ParseInt(text, 10, 32)
	if err != nil || index < 0 {
		return workload.NoIndex
	}
	return index
}

// ordinal returns the number that ends a name such as train-worker-3, or NoIndex.
func ordinal(name string) int64 {
	return parseIndex(name[strings.LastIndexByte(name, '-')+1:])
}

func itoa(n int64) string {
	return strconv.FormatInt(n, 10)
}

func controllerUID(pod *corev1.Pod) string {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		return string(owner.UID)
	}
	return ""
}

var specPath = workload.NewPath("spec")

func widen[T int32 | int64](value *T) *int64 {
	if value == nil {
		return nil
	}
	return new(int64(*value))
}
