package gang

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type volcano struct{}

func (volcano) Name() string          { return "volcano" }
func (volcano) SchedulerName() string { return "volcano" }
func (volcano) HasQueues() bool       { return true }

func (volcano) Join(gang, role string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Annotations: map[string]string{"scheduling.k8s.io/group-name": gang, "volcano.sh/task-spec": role}}
}

func (volcano) GangOf(pod *metav1.ObjectMeta) string {
	return pod.Annotations["scheduling.k8s.io/group-name"]
}
