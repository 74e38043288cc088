package workload

import (
	"encoding/json"

	"github.com/tidwall/gjson"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// jobRoleName is the role of a kind whose single template has no name.
const jobRoleName = "worker"

var jobGVK = batchv1.SchemeGroupVersion.WithKind("Job")

var jobKind = &Kind{
	GroupVersionKind: jobGVK,
	Resource:         "jobs",
	Builtin:          true,
	NameLabel:        batchv1.JobNameLabel,
	Edits:            EditsRefused,
	Gangs:            GangsOnRequest,
	adapter:          jobAdapter{},
}

type jobAdapter struct{}

func (jobAdapter) newObject() runtime.Object { return &batchv1.Job{} }

func (jobAdapter) translate(w *Workload) {
	job := w.object.(*batchv1.Job)
	addPlainJob(w, &job.Spec, specPath, w.Name())
	w.Roles[0].Job.Defaulted = true
	for i := range w.Fields.BackoffLimit {
		w.Fields.BackoffLimit[i].ServerDefault = json.RawMessage("6")
	}
	w.Status = Status{
		Suspended:     ptr.Deref(job.Spec.Suspend, false),
		Observed:      job.Status.StartTime != nil || len(job.Status.Conditions) > 0,
		Started:       job.Status.StartTime != nil,
		Completions:   int64(job.Status.Succeeded),
		FailedIndexes: ptr.Deref(job.Status.FailedIndexes, ""),
		ManagedBy:     ptr.Deref(job.Spec.ManagedBy, ""),
	}
	for _, c := range job.Status.Conditions {
		w.Status.addCondition(string(c.Type), string(c.Status), c.Reason, c.Message, c.LastTransitionTime)
	}
	w.Status.conclude(string(batchv1.JobComplete))
}

func (jobAdapter) complete(w *Workload, at Position, pod *corev1.Pod) {
	completeJobPod(pod, at.Role.Job, w.Name(), w.uid(), at.Index)
}

func (jobAdapter) locate(pod *corev1.Pod) (Member, bool) {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind != jobGVK.Kind {
		return Member{}, false
	}
	return Member{
		Workload: owner.Name, Role: jobRoleName, Group: owner.Name, GangScope: owner.Name,
		Attempt: string(owner.UID), Index: completionIndex(pod),
	}, true
}

func (jobAdapter) hostname(m Member, _ string, _, index int64) string {
	return m.Group + "-" + itoa(index)
}

// addPlainJob translates a Job spec that is the whole workload.
func addPlainJob(w *Workload, spec *batchv1.JobSpec, path *Path, longestName string) {
	indexed := ptr.Deref(spec.CompletionMode, batchv1.NonIndexedCompletion) == batchv1.IndexedCompletion
	role := jobRole(jobRoleName, &JobSpec{JobSpec: spec, Path: path, LongestName: longestName, Indexed: indexed})
	// The field is newer than our Go types.
	w.addGroup(1, nil, role).OwnGang = gjson.GetBytes(w.raw, path.String()+".scheduling").IsObject()
	w.Fields.addJob(role.Job)
	w.Fields.TTL = []Field{{Path: path.Child("ttlSecondsAfterFinished"), Value: widen(spec.TTLSecondsAfterFinished)}}
}

func jobRole(name string, job *JobSpec) *Role {
	role := &Role{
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

func (f *Fields) addJob(job *JobSpec) {
	// With a limit for each index, the overall limit is meant to stay out of the way.
	if job.BackoffLimitPerIndex == nil {
		f.BackoffLimit = append(f.BackoffLimit, Field{Path: job.Path.Child("backoffLimit"), Value: widen(job.BackoffLimit)})
	}
	f.Deadline = append(f.Deadline, Field{Path: job.Path.Child("activeDeadlineSeconds"), Value: job.ActiveDeadlineSeconds})
}

// completeJobPod does what the API server does to a Job's template, and the Job controller to its pod.
func completeJobPod(pod *corev1.Pod, job *JobSpec, name string, uid types.UID, index int64) {
	setController(pod, jobGVK, name, uid)
	if !ptr.Deref(job.ManualSelector, false) {
		merge(&pod.Labels, map[string]string{
			batchv1.JobNameLabel: name, "job-name": name,
			batchv1.ControllerUidLabel: string(uid), "controller-uid": string(uid),
		})
	}
	pod.GenerateName = name + "-"
	if job.Indexed {
		const longestPrefix = 58
		suffix := "-" + itoa(index) + "-"
		pod.GenerateName = name[:min(len(name), longestPrefix-len(suffix))] + suffix
		pod.Spec.Hostname = name + "-" + itoa(index)
		position := map[string]string{batchv1.JobCompletionIndexAnnotation: itoa(index)}
		merge(&pod.Labels, position)
		merge(&pod.Annotations, position)
	}
}

func completionIndex(pod *corev1.Pod) int64 {
	return parseIndex(pod.Annotations[batchv1.JobCompletionIndexAnnotation])
}
