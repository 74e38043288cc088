package workload

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (s *Status) addCondition(conditionType, status, reason, message string, changed metav1.Time) {
	s.Conditions = append(s.Conditions, metav1.Condition{
		Type: conditionType, Status: metav1.ConditionStatus(status), Reason: reason, Message: message, LastTransitionTime: changed,
	})
}

// conclude reads the outcome from the conditions. The kinds differ only in their name for success.
func (s *Status) conclude(succeeded string) {
	s.Succeeded = meta.IsStatusConditionTrue(s.Conditions, succeeded)
	s.Failed = meta.IsStatusConditionTrue(s.Conditions, "Failed")
}
