package workload

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/names"
)

// runSuffix stands for the scheduled time that ends each run's name: Unix minutes, which have eight digits.
const runSuffix = "-00000000"

var cronJobKind = &Kind{
	GroupVersionKind: batchv1.SchemeGroupVersion.WithKind("CronJob"),
	Resource:         "cronjobs",
	Builtin:          true,
	JobMakersRight:   "status",
	Runs:             jobKind,
	Edits:            EditsRolled,
	Gangs:            GangsOnRequest,
	adapter:          cronJobAdapter{},
}

type cronJobAdapter struct{ jobAdapter }

func (cronJobAdapter) newObject() runtime.Object { return &batchv1.CronJob{} }

func (cronJobAdapter) translate(w *Workload) {
	cronJob := w.object.(*batchv1.CronJob)
	path := specPath.Child("jobTemplate")
	w.Run = Metadata{ObjectMeta: &cronJob.Spec.JobTemplate.ObjectMeta, Path: path.Child("metadata")}
	addPlainJob(w, &cronJob.Spec.JobTemplate.Spec, path.Child("spec"), w.Name()+runSuffix)
	w.Status = Status{Suspended: ptr.Deref(cronJob.Spec.Suspend, false), Observed: cronJob.Status.LastScheduleTime != nil}
}

func (cronJobAdapter) complete(_ *Workload, at Position, pod *corev1.Pod) {
	completeJobPod(pod, at.Role.Job, at.Role.Job.LongestName, names.PlaceholderUID, at.Index)
}

func (a cronJobAdapter) locate(pod *corev1.Pod) (Member, bool) {
	member, found := a.jobAdapter.locate(pod)
	if dash := strings.LastIndexByte(member.Workload, '-'); dash > 0 && ordinal(member.Workload) != NoIndex {
		member.Workload = member.Workload[:dash]
	}
	return member, found
}
