package kinds

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// runSuffix stands for the scheduled time that ends each run's name: Unix minutes, which have eight digits.
const runSuffix = "-00000000"

var cronJobKind = &workload.Kind{
	GroupVersionKind: batchv1.SchemeGroupVersion.WithKind("CronJob"),
	Resource:         "cronjobs",
	Builtin:          true,
	Children:         []workload.Child{{Kind: jobKind, Run: true}},
	Edits:            workload.EditsRolled,
	Adapter:          cronJobAdapter{},
}

type cronJobAdapter struct{ jobAdapter }

func (cronJobAdapter) NewObject() runtime.Object { return &batchv1.CronJob{} }

func (cronJobAdapter) Translate(w *workload.Workload) {
	cronJob := w.Object.(*batchv1.CronJob)
	path := specPath.Child("jobTemplate")
	w.Run = workload.Metadata{ObjectMeta: &cronJob.Spec.JobTemplate.ObjectMeta, Path: path.Child("metadata")}
	addPlainJob(w, &cronJob.Spec.JobTemplate.Spec, path.Child("spec"), w.Name()+runSuffix)
	w.Status = workload.Status{Suspended: ptr.Deref(cronJob.Spec.Suspend, false), Observed: cronJob.Status.LastScheduleTime != nil}
}

func (cronJobAdapter) Complete(_ *workload.Workload, at workload.Position, pod *corev1.Pod) {
	completeJobPod(pod, at.Role.Job, at.Role.Job.LongestName, names.PlaceholderUID, at.Index)
}

func (a cronJobAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	member, found := a.jobAdapter.Locate(pod)
	if dash := strings.LastIndexByte(member.Workload, '-'); dash > 0 && ordinal(member.Workload) != workload.NoIndex {
		member.Workload = member.Workload[:dash]
	}
	return member, found
}
