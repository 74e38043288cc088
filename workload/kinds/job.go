package kinds

import (
	"encoding/json"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
)

// jobRoleName is the role of a kind whose single template has no name.
const jobRoleName = "worker"

var jobGVK = batchv1.SchemeGroupVersion.WithKind("Job")

var jobKind = &workload.Kind{
	GroupVersionKind: jobGVK,
	Resource:         "jobs",
	Builtin:          true,
	Suspend:          specPath.Child("suspend"),
	NameLabel:        batchv1.JobNameLabel,
	Edits:            workload.EditsRefused,
	Adapter:          jobAdapter{},
}

type jobAdapter struct{}

func (jobAdapter) NewObject() runtime.Object { return &batchv1.Job{} }

func (jobAdapter) Translate(w *workload.Workload) {
	job := w.Object.(*batchv1.Job)
	addPlainJob(w, &job.Spec, specPath, w.Name())
	w.Roles[0].Job.Defaulted = true
	for i := range w.Fields.BackoffLimit {
		w.Fields.BackoffLimit[i].ServerDefault = json.RawMessage("6")
	}
	w.Status = workload.Status{
		Suspended: ptr.Deref(job.Spec.Suspend, false),
		Observed:  job.Status.StartTime != nil || len(job.Status.Conditions) > 0,
		Started:   job.Status.StartTime != nil,
		ManagedBy: ptr.Deref(job.Spec.ManagedBy, ""),
	}
	for _, c := range job.Status.Conditions {
		addCondition(&w.Status, string(c.Type), string(c.Status), c.Reason, c.Message, c.LastTransitionTime)
	}
	conclude(&w.Status, string(batchv1.JobComplete))
	w.Status.Failing = meta.IsStatusConditionTrue(w.Status.Conditions, string(batchv1.JobFailureTarget))
	w.Status.Progress, w.Selector = jobProgress(w, &job.Status), job.Spec.Selector
}

func jobProgress(w *workload.Workload, status *batchv1.JobStatus) *workload.Progress {
	failed := ptr.Deref(status.FailedIndexes, "")
	p := &workload.Progress{
		Succeeded: int64(status.Succeeded), Abandoned: names.CountIndexes(failed),
		LeaderSucceeded: names.HasIndexZero(status.CompletedIndexes), LeaderFailed: names.HasIndexZero(failed),
	}
	switch role := w.Roles[0]; {
	case w.Status.Succeeded:
	case role.Job.Completions != nil:
		p.Left = min(role.Pods, max(int64(*role.Job.Completions)-p.Succeeded-p.Abandoned, 0))
	case p.Succeeded == 0:
		p.Left = role.Pods
	default: // A work queue gets no new pod once one has succeeded.
		p.Left = int64(status.Active)
	}
	return p
}

func (jobAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	completeJobPod(pod, at.Role.Job, w.Name(), uidOf(w), at.Index)
}

func (jobAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || !jobKind.Is(*owner) {
		return workload.Member{}, false
	}
	return workload.Member{
		Workload: owner.Name, Role: jobRoleName, Group: owner.Name, GangScope: owner.Name,
		Attempt: string(owner.UID), Index: completionIndex(pod),
	}, true
}

func (jobAdapter) Hostname(m workload.Member, _ string, _, index int64) string {
	return m.Group + "-" + itoa(index)
}

// addPlainJob translates a Job spec that is the whole workload.
func addPlainJob(w *workload.Workload, spec *batchv1.JobSpec, path *workload.Path, longestName string) {
	indexed := ptr.Deref(spec.CompletionMode, batchv1.NonIndexedCompletion) == batchv1.IndexedCompletion
	role := jobRole(jobRoleName, &workload.JobSpec{JobSpec: spec, Path: path, LongestName: longestName, Indexed: indexed})
	group := w.AddGroup(1, nil, role)
	group.MayBeShards, group.OwnGang = true, w.Written(path.Child("scheduling")).IsObject() // The field is newer than our Go types.
	addJobFields(&w.Fields, role.Job)
	w.Fields.TTL = []workload.Field{{Path: path.Child("ttlSecondsAfterFinished"), Value: widen(spec.TTLSecondsAfterFinished)}}
}

func jobRole(name string, job *workload.JobSpec) *workload.Role {
	role := &workload.Role{
		Name: name, Template: &job.Template, Job: job,
		Path: job.Path, TemplatePath: job.Path.Child("template"), CountPath: job.Path.Child("parallelism"),
		Pods: int64(ptr.Deref(job.Parallelism, 1)),
	}
	// A Job never runs more pods at once than it has completions.
	if job.Completions != nil && int64(*job.Completions) < role.Pods {
		role.Pods, role.CountPath = int64(*job.Completions), job.Path.Child("completions")
	}
	if job.Indexed {
		role.Indexes = ptr.Deref(widen(job.Completions), role.Pods)
	}
	return role
}

func addJobFields(f *workload.Fields, job *workload.JobSpec) {
	// With a limit for each index, the overall limit is meant to stay out of the way.
	if job.BackoffLimitPerIndex == nil {
		f.BackoffLimit = append(f.BackoffLimit, workload.Field{Path: job.Path.Child("backoffLimit"), Value: widen(job.BackoffLimit)})
	}
	f.Deadline = append(f.Deadline, workload.Field{Path: job.Path.Child("activeDeadlineSeconds"), Value: job.ActiveDeadlineSeconds})
}

// completeJobPod does what the API server does to a Job's template, and the Job controller to its pod.
func completeJobPod(pod *corev1.Pod, job *workload.JobSpec, name string, uid types.UID, index int64) {
	setController(pod, jobGVK, name, uid)
	if !ptr.Deref(job.ManualSelector, false) {
		setEntry(&pod.Labels, batchv1.JobNameLabel, name)
		setEntry(&pod.Labels, "job-name", name)
		setEntry(&pod.Labels, batchv1.ControllerUidLabel, string(uid))
		setEntry(&pod.Labels, "controller-uid", string(uid))
	}
	pod.GenerateName = name + "-"
	if job.Indexed {
		const longestPrefix = 58
		suffix := "-" + itoa(index) + "-"
		pod.GenerateName = name[:min(len(name), longestPrefix-len(suffix))] + suffix
		pod.Spec.Hostname = name + "-" + itoa(index)
		labelAndAnnotate(pod, batchv1.JobCompletionIndexAnnotation, itoa(index))
		if job.BackoffLimitPerIndex != nil {
			pod.Annotations[batchv1.JobIndexFailureCountAnnotation] = "0"
		}
	}
}

func completionIndex(pod *corev1.Pod) int64 {
	return parseIndex(pod.Annotations[batchv1.JobCompletionIndexAnnotation])
}

func (jobAdapter) Configure(_ *workload.Workload, at workload.Position, pod *corev1.Pod) {
	if !at.Role.Job.Indexed {
		return
	}
	index := podspec.FromField("JOB_COMPLETION_INDEX", "metadata.labels['"+batchv1.JobCompletionIndexAnnotation+"']")
	for container := range podspec.Containers(&pod.Spec) {
		if !podspec.Sets(container, index.Name) {
			container.Env = append(container.Env, index)
		}
	}
}
