package kinds

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

func addCondition(s *workload.Status, conditionType, status, reason, message string, changed metav1.Time) {
	s.Conditions = append(s.Conditions, metav1.Condition{
		Type: conditionType, Status: metav1.ConditionStatus(status), Reason: reason, Message: message, LastTransitionTime: changed,
	})
}

// conclude reads the outcome from the conditions. The kinds differ only in their name for success.
func conclude(s *workload.Status, succeeded string) {
	s.Succeeded = meta.IsStatusConditionTrue(s.Conditions, succeeded)
	s.Failed = meta.IsStatusConditionTrue(s.Conditions, "Failed")
}
