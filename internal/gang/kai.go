package gang

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type kai struct{}

func (kai) Name() string          { return "kai" }
func (kai) SchedulerName() string { return "kai-scheduler" }
func (kai) HasQueues() bool       { return true }

func (kai) Join(gang, _ string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Annotations: map[string]string{"pod-group-name": gang, "kai.scheduler/skip-podgrouper": "true"}}
}

func (kai) GangOf(pod *metav1.ObjectMeta) string { return pod.Annotations["pod-group-name"] }
