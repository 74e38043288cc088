package diagnosis

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/facts/nodes"
	"github.com/muster-dev/muster/internal/fit"
	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// Snapshot is what could be read about a workload at one time. A list may hold objects of other workloads.
type Snapshot struct {
	Now      time.Time
	Rules    validation.RuleSet
	Workload *workload.Workload
	// Run is the latest run of a kind that makes runs, if it has one.
	Run *workload.Workload
	// Brief leaves the groups out of the report.
	Brief bool

	Pods List[corev1.Pod]
	// Children holds the objects of the kinds through which the controller makes pods, or its runs while it has none.
	Children List[Child]
	Events   List[corev1.Event]

	// The rest is needed only where Needs says so.
	Nodes List[corev1.Node]
	// SummarizeNodes, if set, lets snapshots with the same nodes share the work of nodes.SummarizeAsIs.
	SummarizeNodes func() *nodes.Summary
	Allocations    List[Allocation]
	// Tenants holds the pods that have a node, in all namespaces.
	Tenants List[*fit.Tenant]
	// DeviceResources holds the extended resources that DeviceClasses name.
	DeviceResources List[corev1.ResourceName]
	Claims          List[corev1.PersistentVolumeClaim]
	Quotas          List[corev1.ResourceQuota]
	Defaults        facts.PodDefaults
	// Policies are those that match the workload. They can turn a rule off.
	Policies    policy.Selection
	Admissions  List[Admission]
	LocalQueues List[kueue.LocalQueue]
	// NoKueue says that the cluster does not serve Kueue's kinds.
	NoKueue bool
	// Schedulers goes by the name of a gang back end.
	Schedulers map[string]Scheduler
	// Missing holds the references that certainly lead nowhere.
	Missing []Reference

	// Gaps says what could not be read.
	Gaps []Gap
}

// Child is an object between a workload and its pods.
type Child struct {
	Meta *metav1.ObjectMeta
	// Workload is nil unless the child is a workload too.
	Workload *workload.Workload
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
	Queues    List[facts.Queue]
}

// PodGroup is a gang as its scheduler knows it.
type PodGroup struct {
	Name      string
	MinMember int64
	Queue     string
	gang.Status
}

// Needs says what else is worth reading, once the pods and the other children are known. Nothing in
// it grows with the number of pods.
type Needs struct {
	Nodes, Claims, Allocations, Quotas, RuntimeClasses, Policies, Kueue bool
	// GangBackends names the back ends of the gangs that have yet to be placed.
	GangBackends []string
	References   []Reference
}

// Needs returns what a diagnosis would use beyond the pods, the other children and the events.
func (snapshot *Snapshot) Needs() Needs {
	s := newSubject(snapshot)
	domains := !s.Brief && slices.ContainsFunc(s.replicas, func(r *replica) bool { return s.topologyKey(r) != "" })
	if s.state.Settled() {
		return Needs{Nodes: domains, Allocations: s.claimsDevices(), Policies: s.mayShowFaults()}
	}
	unscheduled, unmounted := s.in(PodUnscheduled), slices.ContainsFunc(s.pods, s.lacksClaim)
	return Needs{
		Nodes:          len(unscheduled) > 0 || domains,
		Claims:         unmounted || slices.ContainsFunc(unscheduled, func(p *pod) bool { return len(claimsOf(p)) > 0 }),
		Allocations:    s.claimsDevices(),
		Quotas:         len(s.short()) > 0,
		RuntimeClasses: slices.ContainsFunc(s.shortRoles(), func(r *workload.Role) bool { return r.Template.Spec.RuntimeClassName != nil }),
		Policies:       unmounted || len(s.specErrors()) > 0 || s.mayShowFaults(),
		Kueue:          s.heldForKueue() || s.queueName() != "" && len(unscheduled) > 0, // Its wait for a node began when it was admitted.
		GangBackends:   s.gangBackends(),
		References:     s.references(),
	}
}

// Involved returns the objects whose events a diagnosis may use, among those that have been read.
func (snapshot *Snapshot) Involved() []types.UID {
	s := &subject{Snapshot: snapshot, w: snapshot.Subject()}
	s.adoptChildren()
	involved := s.family.Insert(snapshot.Workload.Meta.UID)
	for i := range s.Pods.Items {
		involved.Insert(s.Pods.Items[i].UID)
	}
	for i := range s.Claims.Items {
		involved.Insert(s.Claims.Items[i].UID)
	}
	return involved.UnsortedList()
}

// Subject returns the object that has the pods: the latest run, or else the workload itself.
func (snapshot *Snapshot) Subject() *workload.Workload {
	return cmp.Or(snapshot.Run, snapshot.Workload)
}

// controllerOf returns the zero reference for an object without a controller.
func controllerOf(object metav1.Object) metav1.OwnerReference {
	return ptr.Deref(metav1.GetControllerOfNoCopy(object), metav1.OwnerReference{})
}
