package gang

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type schedulerPlugins struct{}

func (schedulerPlugins) Name() string          { return "scheduler-plugins" }
func (schedulerPlugins) SchedulerName() string { return "scheduler-plugins-scheduler" }
func (schedulerPlugins) HasQueues() bool       { return false }

func (schedulerPlugins) Join(gang, _ string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Labels: map[string]string{"scheduling.x-k8s.io/pod-group": gang}}
}

func (schedulerPlugins) GangOf(pod *metav1.ObjectMeta) string {
	return pod.Labels["scheduling.x-k8s.io/pod-group"]
}
