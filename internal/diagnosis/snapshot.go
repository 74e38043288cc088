package diagnosis

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

// Snapshot is what could be read about a workload at one time. A list may hold objects of other workloads.
type Snapshot struct {
	Now      time.Time
	Workload *workload.Workload
	// Run is the latest run of a kind that makes runs, if it has one.
	Run *workload.Workload

	Pods         List[corev1.Pod]
	Jobs         List[batchv1.Job]
	StatefulSets List[metav1.PartialObjectMetadata]
	Events       List[corev1.Event]

	// The rest is needed only where Needs says so.
	Nodes List[corev1.Node]
	// DeviceResources holds the extended resources that DeviceClasses name.
	DeviceResources List[corev1.ResourceName]
	Claims          List[corev1.PersistentVolumeClaim]
	Quotas          List[corev1.ResourceQuota]
	Admissions      List[Admission]
	LocalQueues     List[LocalQueue]
	// NoKueue says that the cluster does not serve Kueue's kinds.
	NoKueue bool
	// Schedulers goes by the name of a gang back end.
	Schedulers map[string]Scheduler
	// Missing holds the references that certainly lead nowhere.
	Missing []Reference

	// Gaps says what could not be read.
	Gaps []Gap
}

// List is the result of one read.
type List[T any] struct {
	Items []T
	// Read tells a list that is empty from one that is unknown.
	Read bool
}

// Gap is a read that failed.
type Gap struct {
	// Resource is a plural name in the API.
	Resource string
	// Forbidden says that the user may not read it. Otherwise Error says what went wrong.
	Forbidden bool
	Error     string
}

// Reference names an object in the workload's namespace that its pods cannot do without.
type Reference struct {
	Resource string
	Name     string
}

// The resources that references lead to.
const (
	secrets         = "secrets"
	configMaps      = "configmaps"
	serviceAccounts = "serviceaccounts"
)

// Scheduler holds a gang scheduler's own objects.
type Scheduler struct {
	PodGroups List[PodGroup]
	Queues    List[Queue]
}

// Queue is a queue of a gang scheduler.
type Queue struct {
	Name string
	Open bool
}

// PodGroup is a gang as its scheduler knows it.
type PodGroup struct {
	Name      string
	MinMember int64
	Queue     string
	// Queued says that the scheduler has not yet let the gang out of its queue.
	Queued  bool
	Message string
}

// Needs says what else is worth reading, once the pods and the other children are known. Nothing in
// it grows with the number of pods.
type Needs struct {
	Nodes, Claims, Quotas, Kueue bool
	// GangBackends names the back ends of the gangs that have yet to be placed.
	GangBackends []string
	References   []Reference
}

// Needs returns what a diagnosis would use beyond the pods, the other children and the events.
func (snapshot *Snapshot) Needs() Needs {
	s := newSubject(snapshot)
	if s.state.Settled() {
		return Needs{Nodes: s.needsDomains()}
	}
	unscheduled := s.in(PodUnscheduled)
	return Needs{
		Nodes:        len(unscheduled) > 0 || s.needsDomains(),
		Claims:       slices.ContainsFunc(unscheduled, func(p *pod) bool { return len(claimsOf(p)) > 0 }),
		Quotas:       len(s.short()) > 0,
		Kueue:        s.heldForKueue(),
		GangBackends: s.gangBackends(),
		References:   s.references(),
	}
}

// NeedsDeviceClasses says, once the nodes are known, whether DeviceResources is worth reading.
func (snapshot *Snapshot) NeedsDeviceClasses() bool {
	return snapshot.Nodes.Read && newSubject(snapshot).asksForUnlistedDevice()
}

// Subject returns the object that has the pods: the latest run, or else the workload itself.
func (snapshot *Snapshot) Subject() *workload.Workload {
	if snapshot.Run != nil {
		return snapshot.Run
	}
	return snapshot.Workload
}

// HasStatefulSets says whether a workload's controller makes its pods through StatefulSets.
func HasStatefulSets(w *workload.Workload) bool {
	return slices.ContainsFunc(w.Roles, func(role *workload.Role) bool {
		return !role.Ignored && controllerOf(w.Pod(role.First())).Kind == "StatefulSet"
	})
}

// controllerOf returns the zero reference for an object without a controller.
func controllerOf(object metav1.Object) metav1.OwnerReference {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return *owner
	}
	return metav1.OwnerReference{}
}
