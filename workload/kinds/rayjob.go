package kinds

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
)

var rayJobKind = &workload.Kind{
	GroupVersionKind: ray.GroupVersion.WithKind(rayJobName),
	Resource:         "rayjobs",
	Children:         []workload.Child{{Kind: rayClusterKind, Mirrors: isRayJobsCluster}, {Kind: jobKind, Place: raySubmitterPlace}},
	Suspend:          specPath.Child("suspend"),
	NameLabel:        rayCreatorNameLabel,
	ListKeys:         rayListKeys,
	Edits:            workload.EditsRolled,
	Adapter:          rayJobAdapter{},
}

func isRayJobsCluster(w *workload.Workload, name string) bool {
	return name == rayJobOf(w).status.RayClusterName
}

type rayJobAdapter struct{}

// rayJob is a RayJob with its cluster, which is empty where it has no spec of one.
type rayJob struct {
	*ray.RayJobSpec
	status  *ray.RayJobStatus
	cluster rayCluster
}

func rayJobOf(w *workload.Workload) rayJob {
	job := w.Object.(*ray.RayJob)
	return rayJob{RayJobSpec: &job.Spec, status: &job.Status, cluster: rayCluster{
		RayClusterSpec: cmp.Or(job.Spec.RayClusterSpec, &ray.RayClusterSpec{}), w: w, path: specPath.Child("rayClusterSpec"), creator: rayJobName,
		name: cmp.Or(job.Spec.ClusterSelector[rayClusterLabel], job.Status.RayClusterName, w.Name()+raySuffix),
	}}
}

func (j rayJob) mode() ray.JobSubmissionMode { return cmp.Or(j.SubmissionMode, ray.K8sJobMode) }

// borrows says that the job runs on a cluster that exists already.
func (j rayJob) borrows() bool { return len(j.ClusterSelector) > 0 }

func (j rayJob) makesCluster() bool { return j.RayClusterSpec != nil && !j.borrows() }

func (rayJobAdapter) NewObject() runtime.Object { return &ray.RayJob{} }

func (rayJobAdapter) Translate(w *workload.Workload) {
	job := rayJobOf(w)
	if job.makesCluster() {
		job.cluster.translate()
		job.translateEnding(w)
	} else {
		job.cluster.defaultHosts()
		w.Guest, w.Unqueueable = true, "Kueue takes no job that runs on an existing cluster"
	}
	job.addSubmitter(w)
	// Here ttlSecondsAfterFinished keeps the cluster running, so it is not the field that a policy means.
	w.Fields.Deadline = []workload.Field{{Path: specPath.Child("activeDeadlineSeconds"), Value: widen(job.ActiveDeadlineSeconds), Max: math.MaxInt32}}
	if job.makesCluster() && job.mode() != ray.InteractiveMode {
		w.Fields.BackoffLimit = []workload.Field{{Path: specPath.Child("backoffLimit"), Value: widen(job.BackoffLimit), ServerDefault: json.RawMessage("0")}}
	}
	w.Fields.NoSuspend = !job.ShutdownAfterJobFinishes || job.borrows()
	w.Selector, w.Status = madeByKubeRay, job.translateStatus()
}

// translateEnding leaves the cluster's end to a deletion strategy, where the user has written one.
func (j rayJob) translateEnding(w *workload.Workload) {
	switch {
	case j.DeletionStrategy == nil:
		w.Fields.Cleanup = &workload.Cleanup{
			Path: specPath.Child("shutdownAfterJobFinishes"), KeepsPods: !j.ShutdownAfterJobFinishes, StopsWork: true, Switch: true, ForQueue: true,
		}
	case !j.ShutdownAfterJobFinishes:
		w.Unqueueable = "Kueue takes a job only with shutdownAfterJobFinishes"
	}
}

// translateStatus does not take ValidationFailed for an ending: nothing has run, and the spec says why.
func (j rayJob) translateStatus() workload.Status {
	deployment := j.status.JobDeploymentStatus
	status := workload.Status{
		Suspended:  j.Suspend,
		Observed:   deployment != ray.JobDeploymentStatusNew,
		Started:    j.status.StartTime != nil,
		Succeeded:  deployment == ray.JobDeploymentStatusComplete,
		Failed:     deployment == ray.JobDeploymentStatusFailed,
		ManagedBy:  ptr.Deref(j.ManagedBy, ""),
		Conditions: slices.Clone(j.status.RayClusterStatus.Conditions),
	}
	if status.Observed {
		changed := cmp.Or(j.status.EndTime, j.status.StartTime, &metav1.Time{})
		addCondition(&status, string(deployment), string(metav1.ConditionTrue), string(j.status.Reason), j.status.Message, *changed)
	}
	return status
}

func (rayJobAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	job := rayJobOf(w)
	if at.Role.Job != nil {
		job.completeSubmitter(at.Role, pod)
		return
	}
	job.node(at).complete(pod)
}

func (rayJobAdapter) Configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	job := rayJobOf(w)
	if at.Role.Job == nil {
		job.node(at).configure(pod)
	} else if len(pod.Spec.Containers) > 0 {
		job.cluster.addToken(&pod.Spec.Containers[0])
	}
}

func (j rayJob) node(at workload.Position) rayNode {
	node := j.cluster.node(at)
	if node.isHead() && j.mode() == ray.SidecarMode {
		node.submitter = new(j.defaultSubmitter())
		j.submitFrom(node.submitter, "127.0.0.1:"+j.cluster.dashboardPort(), "")
	}
	return node
}

func (rayJobAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Name == pod.Labels[rayCreatorNameLabel] && jobKind.Is(*owner) {
		return workload.Member{Workload: owner.Name, Role: raySubmitter, Group: owner.Name, GangScope: owner.Name, Index: workload.NoIndex}, true
	}
	return locateInParent(pod)
}

func (rayJobAdapter) Hostname(_ workload.Member, role string, replica, index int64) string {
	return rayHostname(role, replica, index)
}
